// A query must allow micromaps before a ray may force them.
//! compile cs_6_9
RaytracingAccelerationStructure scene;

[numthreads(1, 1, 1)]
void main() {
    RayQuery<0> query;
    query.TraceRayInline(scene, RAY_FLAG_FORCE_OMM_2_STATE, 1, (RayDesc)0); //! error: MICROMAPS
    query.TraceRayInline(scene, 1024 | 1, 1, (RayDesc)0);                   //! error: MICROMAPS
}
