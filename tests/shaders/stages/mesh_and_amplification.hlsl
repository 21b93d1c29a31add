// A payload goes to the mesh shader, whose vertex and primitive attributes reach the pixels.
//! flags -fspv-target-env=vulkan1.3
//! compile as_6_5 amplify
//! compile ms_6_5 mesh
//! compile ps_6_5 pixel
//! mesh 1 1 1
//! tolerance 1e-5
//! expect pixel 3 0 = float 0.75 -0.75 42 1
#include "../fullscreen.hlsli"
struct Payload { float value; };
struct Vertex { float4 position : SV_Position; float2 place : PLACE; };
struct Primitive { nointerpolation float tag : TAG; };
groupshared Payload sent;
[numthreads(1, 1, 1)]
void amplify() {
    sent.value = 21;
    DispatchMesh(1, 1, 1, sent);
}
[numthreads(3, 1, 1)] [outputtopology("triangle")]
void mesh(uint id : SV_GroupIndex, in payload Payload given, out vertices Vertex corners[3],
          out indices uint3 triangles[1], out primitives Primitive faces[1]) {
    SetMeshOutputCounts(3, 1);
    corners[id].position = corner(id);
    corners[id].place = corner(id).xy;
    if (id == 0) {
        triangles[0] = uint3(0, 1, 2);
        faces[0].tag = given.value * 2;
    }
}
float4 pixel(Vertex input, Primitive face) : SV_Target { return float4(input.place, face.tag, 1); }
