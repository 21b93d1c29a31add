// Derivatives are differences between neighbours; discard and clip leave the target alone.
//! compile vs_6_0 vertex
//! compile ps_6_0 pixel
//! draw triangles 3 1
//! expect pixel 0 0 = float 3 5 8 2  3 5 8 4  0*8
#include "../fullscreen.hlsli"
float4 vertex(uint id : SV_VertexID) : SV_Position { return corner(id); }
float4 pixel(float4 at : SV_Position) : SV_Target {
    float plane = 3 * at.x + 5 * at.y;
    float4 result = float4(ddx(plane), ddy_coarse(plane), fwidth(plane), 1 + 2 * at.x);
    clip(3 - at.x);
    if (at.x > 2)
        discard;
    return result;
}
