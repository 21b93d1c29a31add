// Each way to choose a level, in a comparison. Only the middle level of three is beyond 0.5.
//! compile vs_6_8 vertex
//! compile ps_6_8 pixel
//! texture t1 2d d32f 4x4 3 = float 0.25*16 0.75*4 0.25
//! sampler s2 nearest clamp less
//! sampler s3 nearest clamp
//! draw triangles 3 1
//! tolerance 0.1
//! expect pixel 0 0 = float 0 1 0 1  0 1 0 1  0 1 0 1  2 4 0 -1
#include "../fullscreen.hlsli"
Texture2D<float> depths : register(t1);
SamplerComparisonState less : register(s2);
SamplerState plain : register(s3);

float4 vertex(uint id : SV_VertexID) : SV_Position { return corner(id); }
float4 pixel(float4 at : SV_Position) : SV_Target {
    float2 uv = at.xy / 4; // a texel to a pixel
    float2 right = float2(0.25, 0), down = right.yx;
    float4 found[] = {
        depths.SampleCmp(less, uv, 0.5), depths.SampleCmp(less, uv * 2, 0.5),
        depths.SampleCmp(less, uv * 4, 0.5), depths.SampleCmp(less, uv, 0.125),
        depths.SampleCmpLevel(less, uv, 0.5, 0), depths.SampleCmpLevel(less, uv, 0.5, 1),
        depths.SampleCmpBias(less, uv, 0.5, 2), depths.SampleCmpBias(less, uv, 0.5, 1),
        depths.SampleCmpGrad(less, uv, 0.5, right, down),
        depths.SampleCmpGrad(less, uv, 0.5, right * 2, down),
        depths.SampleCmpGrad(less, uv, 0.5, right, down * 4),
        depths.SampleCmpGrad(less, uv, 0.5, right, down * 2),
        depths.CalculateLevelOfDetail(plain, uv * 16),
        depths.CalculateLevelOfDetailUnclamped(plain, uv * 16),
        depths.CalculateLevelOfDetail(plain, uv / 2),
        depths.CalculateLevelOfDetailUnclamped(plain, uv / 2)};
    return found[uint(at.x)];
}
