// Filtering, addressing, levels, offsets and gathers.
//! texture t1 2d r32f 2x2 2 = float 1 2 3 4  9
//! sampler s2 linear clamp
//! sampler s3 nearest repeat
//! expect u0 = float 2.5 2 9 4 9 3 9 3421 222
RWStructuredBuffer<float> results : register(u0);
Texture2D<float> image : register(t1);
SamplerState smooth : register(s2);
SamplerState tiled : register(s3);

[numthreads(1, 1, 1)]
void main() {
    results[0] = image.SampleLevel(smooth, 0.5, 0);
    results[1] = image.SampleLevel(tiled, float2(1.75, 0.25), 0);
    results[2] = image.SampleLevel(tiled, 0.5, 1);
    results[3] = image.SampleLevel(tiled, 0.25, 0, int2(1, 1));
    results[4] = image.SampleGrad(tiled, 0.25, float2(1, 0), float2(0, 1));
    results[5] = image.Load(int3(0, 1, 0));
    results[6] = image.mips[1][uint2(0, 0)];
    results[7] = dot(image.GatherRed(smooth, 0.5), float4(1000, 100, 10, 1));
    uint width, height, levels;
    image.GetDimensions(0, width, height, levels);
    results[8] = width * 100 + height * 10 + levels;
}
