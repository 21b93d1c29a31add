// Vulkan's clip distances are packed by their semantic's index, and Direct3D's by declaration.
//! compile vs_6_0 vertex
//! compile ps_6_0 pixel
//! draw triangles 3 1
//! tolerance 1e-5
//! expect pixel 1 0 = float 0*4  0.25 2 3 1
#include "../fullscreen.hlsli"
float4 vertex(uint id : SV_VertexID, out float2 late : SV_ClipDistance1,
              out float early : SV_ClipDistance0) : SV_Position {
    late = float2(2, 3);
    early = corner(id).x;
    return corner(id);
}
#ifdef __spirv__
float4 pixel(float early : SV_ClipDistance0, float2 late : SV_ClipDistance1) : SV_Target {
#else
float4 pixel(float4 at : SV_Position, float2 late : SV_ClipDistance1,
             float early : SV_ClipDistance0) : SV_Target {
#endif
    return float4(early, late, 1);
}
