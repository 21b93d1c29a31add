// What the rasteriser tells a pixel shader, which drops the second column by its coverage.
//! compile vs_6_0 vertex
//! compile ps_6_0 pixel
//! draw triangles 3 1
//! expect pixel 0 0 = float 0 1 0 9  0*4  0 1 0 9
#include "../fullscreen.hlsli"
float4 vertex(uint id : SV_VertexID) : SV_Position { return corner(id); }
float4 pixel(float4 at : SV_Position, bool is_front : SV_IsFrontFace, uint covered : SV_Coverage,
             uint sample_index : SV_SampleIndex, out uint kept : SV_Coverage) : SV_Target {
    kept = uint(at.x) != 1;
    return float4(is_front, covered, sample_index, 9);
}
