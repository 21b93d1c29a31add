// A built-in that may change is decorated, and a ray stage never reconverges maximally.
//! flags -fspv-target-env=vulkan1.3 -fspv-enable-maximal-reconvergence
//! spirv: lists OpDecorate %shortest Volatile
//! spirv: lists OpDecorate %lower_lanes Volatile
//! spirv: lists OpExecutionMode %count MaximallyReconvergesKHR
//! spirv: omits OpExecutionMode %intersect
//! compile lib_6_6
struct Contact { float where; };
[[vk::ext_builtin_input(5326)]] static const float shortest;
[[vk::ext_builtin_input(4420)]] [[vk::ext_capability(64)]] static const uint4 lower_lanes;

[shader("compute")] [numthreads(1, 1, 1)]
void count() {}

[shader("intersection")]
void intersect() {
    Contact contact = {shortest + lower_lanes.x};
    ReportHit(1, 0, contact);
}
