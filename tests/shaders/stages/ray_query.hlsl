// A ray query commits a triangle, a box, or nothing.
//! flags -fspv-target-env=vulkan1.2
//! scene t1
//! expect u0 = float 1 2 70  2 4 71  0 0 0
RWStructuredBuffer<float> results : register(u0);
RaytracingAccelerationStructure scene : register(t1);

[numthreads(3, 1, 1)]
void main(uint id : SV_DispatchThreadID) {
    RayDesc ray = {float3(1 + 10 * id, 1, 0), 0, float3(0, 0, 1), 100};
    RayQuery<RAY_FLAG_NONE> query;
    query.TraceRayInline(scene, RAY_FLAG_NONE, 0xff, ray);
    while (query.Proceed()) {
        if (query.CandidateType() == CANDIDATE_NON_OPAQUE_TRIANGLE)
            query.CommitNonOpaqueTriangleHit();
        else
            query.CommitProceduralPrimitiveHit(4);
    }
    bool hit = query.CommittedStatus() != COMMITTED_NOTHING;
    results[3 * id] = query.CommittedStatus();
    results[3 * id + 1] = hit ? query.CommittedRayT() : 0;
    results[3 * id + 2] = hit ? query.CommittedInstanceID() : 0;
}
