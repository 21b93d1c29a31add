// As in dxc, a library that does not end with its intersection shader needs no memory model.
//! flags -fspv-target-env=vulkan1.2
//! compile lib_6_3
//! spirv: lists OpDecorate %.* Volatile
//! spirv: omits VulkanMemoryModel
struct Sphere { float radius; };
struct Payload { float distance; };

[shader("intersection")]
void intersect() {
    Sphere sphere = {1};
    ReportHit(RayTCurrent() / 2, 0, sphere);
}

[shader("closesthit")]
void hit(inout Payload payload, Sphere sphere) {
    payload.distance = sphere.radius;
}
