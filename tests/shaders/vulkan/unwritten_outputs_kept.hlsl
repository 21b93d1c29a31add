// With resources only as globals, an output stays though it is never written.
//! compile vs_6_0
//! spirv: lists OpDecorate %out_var_PLAIN Location 0
StructuredBuffer<float4> positions : register(t0);

struct Vertex {
    float4 position : SV_Position;
    float2 plain : PLAIN;
};

Vertex main() {
    Vertex vertex;
    vertex.position = positions[0];
    return vertex;
}
