// The README's example.
//! compile vs_6_0 vertex
//! compile ps_6_0 main
//! texture t0 2d rgba32f 1x1 = float 0.5 0.5 0.5 1
//! sampler s1 linear clamp
//! buffer b2 = float 1 2
//! draw triangles 3 1
//! tolerance 1e-4
//! expect pixel 0 0 = float 0.625*3 1
#include "../../../examples/tone_map.hlsl"
#include "../fullscreen.hlsli"
float4 vertex(uint id : SV_VertexID, out float2 uv : TEXCOORD) : SV_Position {
    uv = corner(id).xy * 0.5 + 0.5;
    return corner(id);
}
