// Attributes take locations in order, and each interpolation mode reaches the pixel shader.
//! compile vs_6_0 vertex
//! compile ps_6_0 pixel
//! attribute rg32f = float -1 -1  3 -1  -1 3
//! attribute r32u = uint 5 6 7
//! draw triangles 3 2
//! tolerance 1e-5
//! expect pixel 1 2 = float -0.25 0.25 15 2.5
struct Varyings {
    float4 position : SV_Position;
    noperspective float2 place : PLACE;
    nointerpolation uint tag : TAG;
};
Varyings vertex(float2 place : POSITION, uint tag : TAG, uint instance : SV_InstanceID) {
    Varyings result = {float4(place, 0, 1), place, tag + 10 * instance};
    return result;
}
float4 pixel(Varyings input) : SV_Target {
    return float4(input.place, input.tag, input.position.y);
}
