// Element-wise intrinsics take matrices, and mul takes integer ones.
//! buffer t1 = 1
//! expect u0 = 3 4  1 2  -5 10  1 0
RWStructuredBuffer<int2> results : register(u0);
StructuredBuffer<int> inputs : register(t1);

[numthreads(1, 1, 1)]
void main() {
    int2x2 m = int2x2(1, -2, -3, 4) * inputs[0];
    results[0] = abs(m)[1];
    results[1] = int2(clamp(abs(float2x2(m)), 0, 3)[0]);
    results[2] = mul(int2(1, 2), m) + int2(0, 4);
    results[3] = int2(any(m > 3), all(m > 0));
}
