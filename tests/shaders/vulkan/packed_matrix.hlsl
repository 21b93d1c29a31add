// With -pack-optimized, a matrix shares its locations too.
//! flags -pack-optimized
//! compile vs_6_0 vertex
//! compile ps_6_0 pixel
//! draw triangles 3 1
//! expect pixel 1 1 = float 2 3 5 6
//! spirv: lists %out_var_ROWS Component 1
#include "../fullscreen.hlsli"
struct Varyings {
    float4 position : SV_Position;
    nointerpolation float pair[2] : PAIR;
    nointerpolation float2x3 rows : ROWS;
};
Varyings vertex(uint id : SV_VertexID) {
    Varyings result = {corner(id), 1, 2, 3, 4, 5, 6, 7, 8};
    return result;
}
float4 pixel(Varyings input) : SV_Target {
    return float4(input.pair[1], input.rows._11_13_21);
}
