// -fvk-invert-y negates the position's y, and nested signatures link by location.
//! flags -fvk-invert-y
//! compile vs_6_0 vertex
//! compile gs_6_0 geometry
//! draw triangles 3 1
//! expect u0 = float 1 1 -3 4
#include "../fullscreen.hlsli"
RWStructuredBuffer<float> results : register(u0);
struct Inner { float2x2 basis : BASIS; };
struct Vertex { float4 position : SV_Position; Inner inner; };
Vertex vertex(uint id : SV_VertexID) {
    Vertex result = {corner(id), 1, 2, 4, 8};
    return result;
}
[maxvertexcount(1)]
void geometry(triangle Vertex input[3], inout PointStream<Vertex> stream) {
    for (int i = 0; i < 3; i++)
        results[i] = input[i].position.y;
    results[3] = input[1].inner.basis[1][0];
}
