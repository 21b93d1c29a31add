// A mesh's outputs may be assigned whole, or through an `out` parameter of another type.
//! flags -fspv-target-env=vulkan1.3
//! compile ms_6_5 mesh
//! compile ps_6_5 pixel
//! mesh 1 1 1
//! tolerance 1e-5
//! expect pixel 3 0 = float 0.75 -0.75 0 1
#include "../fullscreen.hlsli"
struct Vertex {
    float4 position : SV_Position;
    float2 place : PLACE;
    float distance : SV_ClipDistance;
};

void set_inside(out int distance) {
    distance = 3;
}

[numthreads(1, 1, 1)] [outputtopology("triangle")]
void mesh(out vertices Vertex corners[3], out indices uint3 triangles[1]) {
    SetMeshOutputCounts(3, 1);
    Vertex made[3];
    for (uint i = 0; i < 3; i++) {
        Vertex clipped = {corner(i), corner(i).xy, -1};
        made[i] = clipped;
    }
    corners = made;
    for (uint j = 0; j < 3; j++)
        set_inside(corners[j].distance);
    uint3 order[1] = {uint3(0, 1, 2)};
    triangles = order;
}

float4 pixel(float4 position : SV_Position, float2 place : PLACE) : SV_Target {
    return float4(place, 0, 1);
}
