// The flag that forces two states on opacity micromaps needs a capability.
//! flags -fspv-target-env=vulkan1.2
//! compile lib_6_6
//! spirv: lists OpCapability RayTracingOpacityMicromap
RaytracingAccelerationStructure scene : register(t0);
struct Payload { float depth; };

[shader("raygeneration")]
void main() {
    Payload payload = {0};
    TraceRay(scene, RAY_FLAG_FORCE_OMM_2_STATE, 0xff, 0, 1, 0, (RayDesc)1, payload);
}
