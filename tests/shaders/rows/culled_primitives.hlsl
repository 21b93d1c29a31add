// The second triangle would cover the first, but is culled.
//! compile ms_6_5 mesh
//! compile ps_6_5 pixel
//! flags -fspv-target-env=vulkan1.2 -fspv-extension=SPV_EXT_mesh_shader
//! mesh 1 1 1
//! expect pixel 0 0 = float 10 10 10 10
//! lists SV_CullPrimitive +0 +N/A
#include "../fullscreen.hlsli"
struct Vertex { float4 position : SV_Position; };
struct Primitive {
    uint id : SV_PrimitiveID;
    bool is_culled : SV_CullPrimitive;
};

[numthreads(1, 1, 1)]
[outputtopology("triangle")]
void mesh(out vertices Vertex corners[3], out indices uint3 triangles[2],
          out primitives Primitive faces[2]) {
    SetMeshOutputCounts(3, 2);
    for (uint i = 0; i < 3; i++)
        corners[i].position = corner(i);
    for (uint j = 0; j < 2; j++) {
        triangles[j] = uint3(0, 1, 2);
        faces[j].id = 10 + j;
        faces[j].is_culled = j == 1;
    }
}
float4 pixel(uint id : SV_PrimitiveID) : SV_Target { return id; }
