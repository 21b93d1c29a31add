// An inline instruction that only computes goes if it is unused, and its capability with it.
//! spirv: omits Int64|Sqrt
//! expect u0 = 5
[[vk::ext_instruction(124)]] uint64_t join(uint2 halves);
[[vk::ext_instruction(31, "GLSL.std.450")]] float root(float x);
[[vk::ext_instruction(234)]]
uint add_atomically([[vk::ext_reference]] uint target, uint scope, uint semantics, uint value);
RWStructuredBuffer<uint> results : register(u0);

[numthreads(1, 1, 1)]
void main(uint3 id : SV_GroupID) {
    uint64_t joined = join(id.xy);
    float rooted = root(id.z);
    results[0] = 2;
    uint old = add_atomically(results[0], 1, 0, 3);
}
