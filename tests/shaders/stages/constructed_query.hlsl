// `RayQuery<F>()` is a new query.
//! scene t1
//! expect u0 = 0 1
RWStructuredBuffer<uint> results : register(u0);
RaytracingAccelerationStructure scene : register(t1);

[numthreads(1, 1, 1)]
void main() {
    RayDesc to_triangle = {float3(1, 1, 0), 0, float3(0, 0, 1), 9}, to_box = to_triangle;
    to_box.Origin.x = 11;
    RayQuery<RAY_FLAG_NONE> query = RayQuery<RAY_FLAG_NONE>();
    query.TraceRayInline(scene, 0, 0xff, to_triangle);
    query.Proceed();
    results[0] = query.CandidateInstanceIndex();
    query = RayQuery<RAY_FLAG_NONE>();
    query.TraceRayInline(scene, 0, 0xff, to_box);
    query.Proceed();
    results[1] = query.CandidateInstanceIndex();
}
