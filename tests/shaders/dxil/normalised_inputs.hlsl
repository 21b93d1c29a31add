// As in dxc, snorm and unorm are part of an element's type, and make it flat by default.
//! compile vs_6_0 vertex
//! compile ps_6_0 pixel
//! draw triangles 3 1
//! expect pixel 1 0 = float -1 -0.25 -0.25 0
//! lists !"FLAT", i8 13, i8 0, !\d+, i8 1\b
//! lists !"SMOOTH", i8 14, i8 0, !\d+, i8 2\b
//! lists FLAT +0 +x +1 +NONE unknown
#include "../fullscreen.hlsli"
struct Varyings {
    float4 position : SV_Position;
    snorm float flat : FLAT;
    linear unorm float smooth : SMOOTH;
    float plain : PLAIN;
};
Varyings vertex(uint id : SV_VertexID) {
    Varyings result = {corner(id), corner(id).xxx};
    return result;
}
float4 pixel(Varyings input) : SV_Target { return float4(input.flat, input.smooth, input.plain, 0); }
