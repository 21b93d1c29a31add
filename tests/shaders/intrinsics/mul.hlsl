// Each shape of product, with matrices that are not square.
//! buffer t1 = float 1
//! expect u0 = float 321 654  41 63  14 32  32 77  -3 11
RWStructuredBuffer<float2> results : register(u0);
StructuredBuffer<float> inputs : register(t1);

[numthreads(1, 1, 1)]
void main() {
    float2x3 m = float2x3(1, 2, 3, 4, 5, 6) * inputs[0];
    float2x2 square = mul(m, transpose(m));
    results[0] = mul(m, float3(1, 10, 100));
    results[1] = mul(float2(1, 10), m).xz;
    results[2] = square[0];
    results[3] = square[1];
    results[4] = float2(determinant((float2x2)m), mul(m[0].xy, float2(3, 4)));
}
