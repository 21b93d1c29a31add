// Outputs that are never written stay, so that the next stage finds each of its inputs.
//! compile vs_6_0
//! spirv: lists OpDecorate %out_var_PLAIN Location 0
//! spirv: lists OpDecorate %out_var_ROWS Location 1
//! spirv: lists OpDecorate %out_var_SET Location 3
StructuredBuffer<float4> positions : register(t0);

struct Vertex {
    float4 position : SV_Position;
    float2 plain : PLAIN;
    float rows[2] : ROWS;
    float set : SET;
};

float4 first(StructuredBuffer<float4> buffer) {
    return buffer[0];
}

Vertex main() {
    Vertex vertex;
    vertex.position = first(positions);
    vertex.set = 1;
    return vertex;
}
