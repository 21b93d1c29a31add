// An input, evaluated at other places in a pixel of one sample. An offset is in sixteenths.
//! compile vs_6_0 vertex
//! compile ps_6_0 pixel
//! draw triangles 3 1
//! tolerance 1e-4
//! expect pixel 1 2 = float 1.5 2.5 1.75 2
#include "../fullscreen.hlsli"
struct Varyings {
    float4 position : SV_Position;
    float2 place : PLACE;
};
Varyings vertex(uint id : SV_VertexID) {
    Varyings result = {corner(id), corner(id).xy * 2 + 2};
    return result;
}
float4 pixel(Varyings input) : SV_Target {
    return float4(EvaluateAttributeCentroid(input.place).x,
                  EvaluateAttributeAtSample(input.place, 0).y,
                  EvaluateAttributeSnapped(input.place, int2(4, -8)));
}
