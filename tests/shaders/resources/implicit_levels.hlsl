// A pixel shader's derivatives choose the level, which a bias moves.
//! compile vs_6_0 vertex
//! compile ps_6_0 pixel
//! texture t1 2d r32f 4x4 3 = float 1*16 2*4 3
//! sampler s2 nearest repeat
//! draw triangles 3 1
//! tolerance 0.01
//! expect pixel 1 1 = float 1 2 3 1
#include "../fullscreen.hlsli"
Texture2D<float> image : register(t1);
SamplerState nearest : register(s2);
float4 vertex(uint id : SV_VertexID) : SV_Position { return corner(id); }
float4 pixel(float4 at : SV_Position) : SV_Target {
    float2 uv = at.xy / 4;
    return float4(image.Sample(nearest, uv), image.SampleBias(nearest, uv, 1),
                  image.Sample(nearest, uv * 4), image.CalculateLevelOfDetail(nearest, uv * 2));
}
