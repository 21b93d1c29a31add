// Before model 6.6, a helper is a pixel that is not covered or has been discarded.
//! compile vs_6_0 vertex
//! compile ps_6_0 pixel
//! draw triangles 3 1
//! expect pixel 0 0 = float 0 1 0 0  0*4  0 0 0 0
//! omits isHelperLane
#include "../fullscreen.hlsli"
float4 vertex(uint id : SV_VertexID) : SV_Position { return corner(id) + IsHelperLane(); }
float4 pixel(float4 at : SV_Position) : SV_Target {
    float before = ddx_fine(float(IsHelperLane()));
    if (uint(at.x) == 1)
        discard;
    return float4(before, ddx_fine(float(IsHelperLane())), IsHelperLane(), 0);
}
