// A header may have code for micromaps, whatever the model of a shader that does not call it.
//! expect u0 = 1
RWStructuredBuffer<int> results : register(u0);
RaytracingAccelerationStructure scene : register(t1);

void declared(inout RayQuery<RAY_FLAG_NONE, RAYQUERY_FLAG_ALLOW_OPACITY_MICROMAPS> query);

void uncalled() {
    RayQuery<0, 1> allowing;
    RayQuery<0> query;
    query.TraceRayInline(scene, RAY_FLAG_FORCE_OMM_2_STATE, 1, (RayDesc)0);
}

[numthreads(1, 1, 1)]
void main() {
    results[0] = 1;
}
