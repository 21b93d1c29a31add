// Before Vulkan 1.3, a built-in that may change is read by a volatile load, in Vulkan's model.
//! flags -fspv-target-env=vulkan1.2
//! spirv: lists OpMemoryModel Logical Vulkan
//! spirv: lists OpLoad %float \S+ Volatile
//! compile lib_6_6
struct Contact { float where; };

[shader("intersection")]
void intersect() {
    Contact contact = {RayTCurrent()};
    ReportHit(1, 0, contact);
}
