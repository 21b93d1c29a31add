// A flag that skips all triangles needs a capability, even where it is only one choice.
//! flags -fspv-target-env=vulkan1.2
//! spirv: lists OpCapability RayTraversalPrimitiveCullingKHR
//! scene t1
//! expect u0 = 1 0
RWStructuredBuffer<uint> results : register(u0);
RaytracingAccelerationStructure scene : register(t1);

[numthreads(2, 1, 1)]
void main(uint id : SV_DispatchThreadID) {
    RayDesc ray = {float3(1, 1, 0), 0, float3(0, 0, 1), 100};
    RayQuery<RAY_FLAG_FORCE_OPAQUE> query;
    query.TraceRayInline(scene, id == 1 ? RAY_FLAG_SKIP_TRIANGLES : RAY_FLAG_NONE, 0xff, ray);
    query.Proceed();
    results[id] = query.CommittedStatus();
}
