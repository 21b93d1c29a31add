// All that a hit shader can ask about its ray, which meets the box.
//! compile lib_6_5
//! flags -fspv-target-env=vulkan1.2
//! scene t1
//! trace 1 1 1
//! lists @dx.op.acceptHitAndEndSearch\(i32 156\)
//! lists (?s)i32 148, i8 2.*i32 150, i8 2.*i32 153.*i32 144.*i32 143.*i32 142.*i32 213.*i32 161
//! lists (?s)\(i32 151, i32 0, i8 3\).*\(i32 152, i32 0, i8 3\)
//! expect u0 = float,
#include "../results.hlsli"
RaytracingAccelerationStructure scene : register(t1);
struct Payload { float mark; };
struct Attributes { float2 unused; };

[shader("raygeneration")]
void generate() {
    RayDesc ray = {float3(11, 0.5, 0), 0.25, float3(0, 0, 2), 100};
    Payload payload = {0};
    TraceRay(scene, RAY_FLAG_FORCE_NON_OPAQUE, 2, 0, 0, 0, ray, payload);
}

[shader("intersection")]
void intersect() {
    Attributes attributes = {0, 0};
    ReportHit(2, 33, attributes);
}

[shader("anyhit")]
void consider(inout Payload payload, Attributes attributes) {
    payload.mark = 5;
    if (RayTCurrent() == 2)
        AcceptHitAndEndSearch();
    payload.mark = 6;
}

[shader("closesthit")]
void hit(inout Payload payload, Attributes attributes) {
    put(payload.mark);             //! 5,
    put_all(WorldRayDirection());  //! 0 0 2,
    put_all(ObjectRayDirection()); //! 0 0 2,
    put(RayTMin());                //! 0.25,
    put(RayFlags());               //! 2,
    put(HitKind());                //! 33,
    put(InstanceIndex());          //! 1,
    put(GeometryIndex());          //! 0,
    put(PrimitiveIndex());         //! 0,
    put_rows(ObjectToWorld());     //! 1 0 0 10  0 1 0 0  0 0 1 0,
    put_rows(ObjectToWorld4x3());  //! 1 0 0  0 1 0  0 0 1  10 0 0,
    put_rows(WorldToObject());     //! 1 0 0 -10  0 1 0 0  0 0 1 0,
    put_rows(WorldToObject3x4());  //! 1 0 0 -10  0 1 0 0  0 0 1 0,
    put_rows(WorldToObject4x3());  //! 1 0 0  0 1 0  0 0 1  -10 0 0
}

[shader("miss")]
void miss(inout Payload payload) {}
