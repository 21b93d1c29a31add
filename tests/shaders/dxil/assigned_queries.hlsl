// A query that is assigned names the other's state, and passes through no memory.
//! scene t1
//! expect u0 = 0 1 0
//! omits alloca\b
//! omits (?s)(call i32 @dx.op.allocateRayQuery.*){3}
RWStructuredBuffer<uint> results : register(u0);
RaytracingAccelerationStructure scene : register(t1);

[numthreads(1, 1, 1)]
void main() {
    RayDesc to_triangle = {float3(1, 1, 0), 0, float3(0, 0, 1), 9}, to_box = to_triangle;
    to_box.Origin.x = 11;
    RayQuery<RAY_FLAG_NONE> first, second;
    first.TraceRayInline(scene, 0, 0xff, to_triangle);
    second.TraceRayInline(scene, 0, 0xff, to_box);
    RayQuery<RAY_FLAG_NONE> current = first;
    current.Proceed();
    results[0] = current.CandidateInstanceIndex();
    current = second;
    current.Proceed();
    results[1] = current.CandidateInstanceIndex();
    results[2] = first.CandidateInstanceIndex();
}
