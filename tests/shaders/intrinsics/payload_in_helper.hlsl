// As in dxc, a helper may trace with a payload that has no qualifiers.
//! flags -fspv-target-env=vulkan1.2
//! compile lib_6_7
//! dxil: lists dx.op.traceRay
struct Plain { float value; };
RaytracingAccelerationStructure scene : register(t0);

void cast() {
    Plain plain = {1};
    TraceRay(scene, 0, 1, 0, 0, 0, (RayDesc)1, plain);
}

[shader("raygeneration")]
void generate() {
    cast();
}
