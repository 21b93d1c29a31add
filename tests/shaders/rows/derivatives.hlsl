// For x * y, a fine derivative is that of the pixel's own row or column.
//! compile vs_6_0 vertex
//! compile ps_6_0 pixel
//! draw triangles 3 1
//! expect pixel 2 1 = float 1.5 2.5 3 5  1.5 3.5 3 5
#include "../fullscreen.hlsli"
float4 vertex(uint id : SV_VertexID) : SV_Position { return corner(id); }
float4 pixel(float4 at : SV_Position) : SV_Target {
    float saddle = at.x * at.y, plane = 3 * at.x + 5 * at.y;
    return float4(ddx_fine(saddle), ddy_fine(saddle), ddx_coarse(plane), ddy(plane));
}
