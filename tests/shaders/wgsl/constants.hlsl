// WGSL refuses these as constant expressions, or may round them another way.
//! flags -enable-16bit-types
//! buffer t1 = float 2 nan
//! expect u0 = float inf 3.4028234663852886e38 1 0
//! expect u2 = half 3.140625 -65504
RWStructuredBuffer<float> results : register(u0);
StructuredBuffer<float> inputs : register(t1);
RWStructuredBuffer<half> halves : register(u2);

[numthreads(1, 1, 1)]
void main() {
    results[0] = asfloat(0x7f800000);
    results[1] = asfloat(0x7f7fffff);
    results[2] = isnan(inputs[1]);
    results[3] = isinf(inputs[0]);
    halves[0] = 3.140625;
    halves[1] = -65504;
}
