// The mantissa loses its sign on Direct3D.
//! lists float 7.500000e-01, float 4.000000e\+00
RWStructuredBuffer<float2> results;

[numthreads(1, 1, 1)]
void main() {
    float exponent, mantissa = frexp(-12.0f, exponent);
    results[0] = float2(mantissa, exponent);
}
