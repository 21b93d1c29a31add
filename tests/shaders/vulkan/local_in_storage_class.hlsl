// A local with vk::ext_storage_class is a variable of that class, whose stores stay.
//! flags -fspv-target-env=vulkan1.3
//! compile lib_6_6
//! spirv: lists %contact = OpVariable \S+ HitAttributeKHR
//! spirv: lists OpStore %contact
[[vk::ext_instruction(5334)]] bool announce(float distance, uint kind);

[shader("intersection")]
void intersect() {
    [[vk::ext_storage_class(5339)]] float3 contact = WorldRayOrigin();
    announce(1, 0);
}
