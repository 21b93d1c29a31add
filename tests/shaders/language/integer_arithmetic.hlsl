// Division truncates, a remainder takes the dividend's sign, and shift counts wrap.
//! buffer t1 = -7 2 33
//! expect u0 = -3 -1 -4 2147483644 4 0 6 -5
RWStructuredBuffer<int> results : register(u0);
StructuredBuffer<int> inputs : register(t1);

[numthreads(1, 1, 1)]
void main() {
    int a = inputs[0], b = inputs[1];
    results[0] = a / b;
    results[1] = a % b;
    results[2] = a >> 1;
    results[3] = uint(a) >> 1;
    results[4] = b << inputs[2];
    results[5] = a < uint(b);
    results[6] = ~a;
    results[7] = a ^ b;
}
