// Inline SPIR-V reads built-ins that HLSL has no name for.
//! flags -fspv-target-env=vulkan1.1
//! dispatch 2 3 4
//! expect u0 = 2 3 4 0 1
RWStructuredBuffer<uint> results : register(u0);
static const uint NumWorkgroups = 24, NumSubgroups = 38, SubgroupId = 40, GroupNonUniform = 61;
[[vk::ext_builtin_input(NumWorkgroups)]] static const uint3 group_count;
[[vk::ext_builtin_input(SubgroupId)]] static const uint wave_index;
[[vk::ext_builtin_input(NumSubgroups)]] static const uint wave_count;

[[vk::ext_capability(GroupNonUniform)]]
[numthreads(1, 1, 1)]
void main() {
    for (int i = 0; i < 3; i++)
        results[i] = group_count[i];
    results[3] = wave_index;
    results[4] = wave_count;
}
