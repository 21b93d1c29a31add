// Lengths, directions and reflections.
// lit raises to the power, as in Direct3D; dxc's SPIR-V multiplies instead.
//! buffer t1 = float 3 4 0 0
//! tolerance 1e-5
//! expect u0 = float 5 4 25 0  0.6 0.8 0 0  4 -3 0 0  3 -4 0 0  0 -1 0 0  1 3 16 1
RWStructuredBuffer<float4> results : register(u0);
StructuredBuffer<float4> inputs : register(t1);

[numthreads(1, 1, 1)]
void main() {
    float4 v = inputs[0], up = float4(0, 1, 0, 0);
    results[0] = float4(length(v), distance(v.xy, float2(3, 0)), dot(v, v), 0);
    results[1] = normalize(v);
    results[2] = float4(cross(v.xyz, float3(0, 0, 1)), 0);
    results[3] = reflect(v, up);
    results[4] = faceforward(up, v, up);
    results[5] = lit(v.x, v.y, 2);
}
