// A query that allows micromaps needs model 6.9 once it is used.
//! compile cs_6_6
RaytracingAccelerationStructure scene;

[numthreads(1, 1, 1)]
void main() {
    RayQuery<0, RAYQUERY_FLAG_ALLOW_OPACITY_MICROMAPS> query; //! error: 6.9
    query.TraceRayInline(scene, 0, 1, (RayDesc)0);
    query.Proceed();
}
