// With NVIDIA's extension, counts are stored to built-ins.
//! compile as_6_5 amplify
//! compile ms_6_5 mesh
//! spirv: lists OpDecorate (%\w+) BuiltIn TaskCountNV\n(.*\n)* *OpStore \1 %uint_24
//! spirv: lists OpDecorate (%\w+) BuiltIn PrimitiveCountNV\n(.*\n)* *OpStore \1 %uint_1
//! spirv: lists BuiltIn ViewportMaskNV
struct Payload { uint value; };
struct Vertex { float4 position : SV_Position; };
struct Primitive { [[vk::builtin("ViewportMaskNV")]] int mask[1] : MASK; };
groupshared Payload sent;

[numthreads(1, 1, 1)]
void amplify() {
    sent.value = 1;
    DispatchMesh(2, 3, 4, sent);
}

[numthreads(1, 1, 1)]
[outputtopology("line")]
void mesh(out vertices Vertex ends[2], out indices uint2 lines[1], out primitives Primitive one[1]) {
    SetMeshOutputCounts(2, 1);
    ends[0].position = 0;
    ends[1].position = 1;
    lines[0] = uint2(0, 1);
    one[0].mask[0] = 1;
}
