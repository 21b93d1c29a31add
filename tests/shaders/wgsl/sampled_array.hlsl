// Neighbouring pixels sample different elements, and each still gets the level that it should.
//! compile vs_6_0 vertex
//! compile ps_6_0 pixel
//! texture t1 2d r32f 4x4 3 = float 1*16 2*4 3
//! texture t1 2d r32f 4x4 3 = float 5*16 6*4 7
//! sampler s3 nearest repeat
//! draw triangles 3 1
//! expect pixel 0 1 = float 2 0 0 1  6 0 0 1
#include "../fullscreen.hlsli"
Texture2D<float> images[2] : register(t1);
SamplerState nearest : register(s3);

float4 vertex(uint id : SV_VertexID) : SV_Position { return corner(id); }

float4 pixel(float4 at : SV_Position) : SV_Target {
    return float4(images[NonUniformResourceIndex(uint(at.x) % 2)].Sample(nearest, at.xy / 2), 0, 0, 1);
}
