// A count that is only bounded is enough to unroll a loop, as one that picks resources must be.
//! dxil: omits = alloca
//! buffer t1 = 3
//! buffer t2 = 20
//! expect u0 = 23 6 3 0
RWStructuredBuffer<int> results : register(u0);
StructuredBuffer<int> first : register(t1);
StructuredBuffer<int> second : register(t2);

[numthreads(1, 1, 1)]
void main() {
    int n = first[0], sum = 0, taps[4] = {0, 0, 0, 0};
    StructuredBuffer<int> sources[] = {first, second};
    for (int i = 0; i < (n > 0 ? 2 : 1); i++)
        sum += sources[i][0];
    results[0] = sum;
    [unroll] for (int j = 0; j < min(n, 4); j++)
        taps[j] = j + 1;
    results[1] = taps[0] + taps[1] + taps[2] + taps[3];
    int steps = 0;
    [unroll] for (int k = 0; k < (n & 7); k++)
        steps++;
    results[2] = steps;
    results[3] = (n & 7) > 7 || clamp(n, -1, 1) == 2 || uint(n) % 3 >= 3;
}
