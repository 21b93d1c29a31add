// Each shape of texture takes its own coordinates.
//! texture t1 1d r32f 2 = float 1 2
//! texture t2 2darray r32f 1x1x3 = float 3 4 5
//! texture t3 3d r32f 1x2x2 = float 6 7 8 9
//! texture t4 cube r32f 1x1x6 = float 10 11 12 13 14 15
//! texture t5 2d d32f 2x1 = float 0.25 0.75
//! sampler s6 nearest clamp
//! sampler s7 nearest clamp less
//! expect u0 = float 2 5 8 13 0 1
RWStructuredBuffer<float> results : register(u0);
Texture1D<float> strip : register(t1);
Texture2DArray<float> layers : register(t2);
Texture3D<float> volume : register(t3);
TextureCube<float> sky : register(t4);
Texture2D<float> depth : register(t5);
SamplerState nearest : register(s6);
SamplerComparisonState shadow : register(s7);

[numthreads(1, 1, 1)]
void main() {
    results[0] = strip[1];
    results[1] = layers.SampleLevel(nearest, float3(0, 0, 2), 0);
    results[2] = volume[uint3(0, 0, 1)];
    results[3] = sky.SampleLevel(nearest, float3(0, -1, 0), 0);
    results[4] = depth.SampleCmpLevelZero(shadow, 0.25, 0.5);
    results[5] = depth.SampleCmpLevelZero(shadow, 0.75, 0.5);
}
