// dx::HitObject and the reordering of threads.
//! compile lib_6_9
//! lists hitObject_TraceRay.struct.Payload\(i32 262, [^\n]*, i32 16, i32 255, i32 1, i32 2, i32 3
//! lists hitObject_MakeMiss\(i32 265, i32 4, i32 5, float 1.0+e\+00
//! lists phi %dx.types.HitObject
//! lists alloca \[2 x %dx.types.HitObject\]
//! lists maybeReorderThread\(i32 268, %dx.types.HitObject %\d+, i32 0, i32 0\)
//! lists maybeReorderThread\(i32 268, %dx.types.HitObject %\d+, i32 6, i32 3\)
//! lists maybeReorderThread\(i32 268, %dx.types.HitObject %\d+, i32 7, i32 4\)
//! lists hitObject_SetShaderTableIndex\(i32 287, %dx.types.HitObject %\d+, i32 9\)
//! lists hitObject_Invoke.struct.Payload
//! lists hitObject_FromRayQuery\(i32 263
//! lists hitObject_FromRayQueryWithAttrs.struct.Attributes\(i32 264, i32 %\d+, i32 8
//! lists hitObject_Attributes.struct.Attributes
//! lists hitObject_LoadLocalRootTableConstant\(i32 288, %dx.types.HitObject %\d+, i32 12\)
//! lists (?s)IsMiss.*IsHit.*IsNop.*_RayFlags.*RayTMin.*RayTCurrent.*WorldRayOrigin.*WorldRayDirection
//! lists (?s)ObjectRayOrigin.*ObjectRayDirection.*GeometryIndex.*InstanceIndex.*InstanceID
//! lists (?s)PrimitiveIndex.*_HitKind.*_ShaderTableIndex
//! lists StateMatrix.f32\(i32 279, %dx.types.HitObject %\d+, i32 1, i32 3\)
//! lists StateMatrix.f32\(i32 279, %dx.types.HitObject %\d+, i32 0, i32 2\)
//! lists StateMatrix.f32\(i32 280, %dx.types.HitObject %\d+, i32 2, i32 1\)
//! lists StateMatrix.f32\(i32 280, %dx.types.HitObject %\d+, i32 0, i32 3\)
//! lists allocateRayQuery2\(i32 258, i32 1024, i32 1\)
//! lists barrierByMemoryType\(i32 244, i32 1, i32 8\)
//! lists barrierByMemoryHandle\(i32 245, %dx.types.Handle %\d+, i32 12\)
//! lists ResourceProperties \{ i32 69644
RaytracingAccelerationStructure scene;
reordercoherent RWStructuredBuffer<float> results;
struct [raypayload] Payload {
    float value : read(caller, closesthit, miss) : write(caller, closesthit, miss);
};
struct Attributes {
    float2 place;
};

void describe(dx::HitObject hit) {
    results[0] = hit.IsMiss();
    results[1] = hit.IsHit();
    results[2] = hit.IsNop();
    results[3] = hit.GetRayFlags();
    results[4] = hit.GetRayTMin();
    results[5] = hit.GetRayTCurrent();
    results[6] = hit.GetWorldRayOrigin().x;
    results[7] = hit.GetWorldRayDirection().y;
    results[8] = hit.GetObjectRayOrigin().z;
    results[9] = hit.GetObjectRayDirection().x;
    results[10] = hit.GetGeometryIndex();
    results[11] = hit.GetInstanceIndex();
    results[12] = hit.GetInstanceID();
    results[13] = hit.GetPrimitiveIndex();
    results[14] = hit.GetHitKind();
    results[15] = hit.GetShaderTableIndex();
    results[16] = hit.GetObjectToWorld3x4()[1][3] + hit.GetObjectToWorld4x3()[2][0];
    results[17] = hit.GetWorldToObject3x4()[2][1] + hit.GetWorldToObject4x3()[3][0];
    results[18] = hit.LoadLocalRootTableConstant(12);
    Attributes attributes;
    hit.GetAttributes(attributes);
    results[19] = attributes.place.y;
}

[shader("raygeneration")]
void generate() {
    using namespace dx;
    uint index = DispatchRaysIndex().x;
    RayDesc ray = {1, 2, 3, 0, 0, 0, 1, 100};
    Payload payload = {0};
    HitObject hit;
    if (index > 1)
        hit = HitObject::TraceRay(scene, 16, 255, 1, 2, 3, ray, payload);
    Barrier(UAV_MEMORY, REORDER_SCOPE);
    MaybeReorderThread(hit);
    MaybeReorderThread(6, 3);
    MaybeReorderThread(hit, 7, 4);
    Barrier(results, REORDER_SCOPE | DEVICE_SCOPE);
    hit.SetShaderTableIndex(9);
    HitObject::Invoke(hit, payload);
    results[20] = payload.value;

    RayQuery<RAY_FLAG_FORCE_OMM_2_STATE, RAYQUERY_FLAG_ALLOW_OPACITY_MICROMAPS> query;
    query.TraceRayInline(scene, 0, 255, ray);
    query.Proceed();
    Attributes attributes = {0.25, 0.5};
    HitObject hits[2] = {HitObject::MakeNop(), HitObject::MakeMiss(4, 5, ray)};
    hits[index & 1] = index > 8 ? HitObject::FromRayQuery(query)
                                : HitObject::FromRayQuery(query, 8, attributes);
    describe(hits[index / 2]);
}
