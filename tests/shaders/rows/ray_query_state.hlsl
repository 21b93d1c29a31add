// All that a query says of its ray, of each candidate, and of the hit that it commits.
//! flags -fspv-target-env=vulkan1.2
//! scene t1
//! tolerance 1e-5
//! expect u0 = float,
#include "../results.hlsli"
RaytracingAccelerationStructure scene : register(t1);

void meet_triangle() {
    RayDesc ray = {float3(1, 2, 0), 0.5, float3(0, 0, 2), 100};
    RayQuery<RAY_FLAG_FORCE_NON_OPAQUE> query;
    query.TraceRayInline(scene, RAY_FLAG_SKIP_CLOSEST_HIT_SHADER, 1, ray);
    put(query.Proceed());                                      //! 1,
    put(query.RayFlags());                                     //! 10,
    put(query.RayTMin());                                      //! 0.5,
    put_all(query.WorldRayOrigin());                           //! 1 2 0,
    put_all(query.WorldRayDirection());                        //! 0 0 2,
    put(query.CandidateTriangleRayT());                        //! 1,
    put_all(query.CandidateTriangleBarycentrics());            //! 0.25 0.5,
    put(query.CandidateTriangleFrontFace());                   //! 0,
    query.CommitNonOpaqueTriangleHit();
    query.Abort();
    put(query.Proceed());                                      //! 0,
    put_all(query.CommittedTriangleBarycentrics());            //! 0.25 0.5,
    put(query.CommittedTriangleFrontFace());                   //! 0,
}

void meet_box() {
    RayDesc ray = {float3(11, 0.5, 0), 0, float3(0, 0, 2), 100};
    RayQuery<RAY_FLAG_NONE> query;
    query.TraceRayInline(scene, RAY_FLAG_NONE, 2, ray);
    put(query.Proceed());                                      //! 1,
    put(query.CandidateProceduralPrimitiveNonOpaque());        //! 1,
    put(query.CandidateInstanceIndex());                       //! 1,
    put(query.CandidateInstanceID());                          //! 71,
    put(query.CandidateInstanceContributionToHitGroupIndex()); //! 1,
    put(query.CandidateGeometryIndex());                       //! 0,
    put(query.CandidatePrimitiveIndex());                      //! 0,
    put_all(query.CandidateObjectRayOrigin());                 //! 1 0.5 0,
    put_all(query.CandidateObjectRayDirection());              //! 0 0 2,
    put_rows(query.CandidateObjectToWorld3x4());               //! 1 0 0 10  0 1 0 0  0 0 1 0,
    put_rows(query.CandidateObjectToWorld4x3());               //! 1 0 0  0 1 0  0 0 1  10 0 0,
    put_rows(query.CandidateWorldToObject3x4());               //! 1 0 0 -10  0 1 0 0  0 0 1 0,
    put_rows(query.CandidateWorldToObject4x3());               //! 1 0 0  0 1 0  0 0 1  -10 0 0,
    query.CommitProceduralPrimitiveHit(2);
    put(query.Proceed());                                      //! 0,
    put(query.CommittedInstanceIndex());                       //! 1,
    put(query.CommittedInstanceContributionToHitGroupIndex()); //! 1,
    put(query.CommittedGeometryIndex());                       //! 0,
    put(query.CommittedPrimitiveIndex());                      //! 0,
    put_all(query.CommittedObjectRayOrigin());                 //! 1 0.5 0,
    put_all(query.CommittedObjectRayDirection());              //! 0 0 2,
    put_rows(query.CommittedObjectToWorld3x4());               //! 1 0 0 10  0 1 0 0  0 0 1 0,
    put_rows(query.CommittedObjectToWorld4x3());               //! 1 0 0  0 1 0  0 0 1  10 0 0,
    put_rows(query.CommittedWorldToObject3x4());               //! 1 0 0 -10  0 1 0 0  0 0 1 0,
    put_rows(query.CommittedWorldToObject4x3());               //! 1 0 0  0 1 0  0 0 1  -10 0 0
}

[numthreads(1, 1, 1)]
void main() {
    meet_triangle();
    meet_box();
}
