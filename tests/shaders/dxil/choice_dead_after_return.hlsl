// A choice between resources is no error if an early return rules out its only use.
//! buffer t1 = 5
//! expect u0 = 5 1
RWStructuredBuffer<int> results : register(u0);
StructuredBuffer<int> first : register(t1);
StructuredBuffer<int> second : register(t2);

void write(int x) {
    StructuredBuffer<int> chosen = first;
    if (x > 7)
        chosen = second;
    if (x < 3)
        return;
    results[0] = x;
    if (x < 2)
        results[0] = chosen[0];
}

[numthreads(1, 1, 1)]
void main() {
    write(first[0]);
    results[1] = 1;
}
