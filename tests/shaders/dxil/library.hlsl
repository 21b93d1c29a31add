// A library has dxc's link names, leaves registers to the linker, and records payload qualifiers.
//! compile lib_6_7
//! lists define <3 x float> @"\\01\?scale@tools@@YA\?AV\?\$vector@M\$02@@V2@AIAM@Z"
//! lists declare float @"\\01\?outside@@YAMUHit@@Y01H@Z"\(%struct.Hit\*, \[2 x i32\]\*\)
//! lists define void @"\\01\?closest@@YAXUHit@@UBuiltInTriangleIntersectionAttributes@@@Z"
//! lists !"weights", i32 -1, i32 -1, i32 1
//! lists !\{i32 0, i32 4611\}
//! lists objectToWorld.f32\(i32 151, i32 2, i8 1\)
//! omits hidden
struct [raypayload] Hit {
    float depth : read(caller, anyhit) : write(caller, miss);
};

StructuredBuffer<float> weights;
RaytracingShaderConfig sizes = {4, 8};
TriangleHitGroup group = {"", "closest"};

float outside(Hit hit, int pair[2]);

float hidden() {
    return weights[0];
}

namespace tools {
export float3 scale(float3 v, inout float total) {
    total += hidden();
    return v * total;
}
}

[shader("closesthit")]
void closest(inout Hit hit, BuiltInTriangleIntersectionAttributes attributes) {
    int pair[2] = {1, 2};
    Hit copy = {ObjectToWorld3x4()._m21};
    outside(copy, pair);
}
