// Rays hit the triangle, hit the box, miss, and have their hit ignored.
//! flags -fspv-target-env=vulkan1.2
//! compile lib_6_3
//! scene t1
//! trace 4 1 1
//! expect u0 = float 2 70 0.25 0.5  3.5 71 1 10  -1*4  -1*4
RWStructuredBuffer<float4> results : register(u0);
RaytracingAccelerationStructure scene : register(t1);
struct Payload { float4 value; };
struct Attributes { float2 at; };
static const float2 starts[] = {{1, 2}, {11, 1}, {-5, 0}, {1, 1}};
[shader("raygeneration")] void generate() {
    uint id = DispatchRaysIndex().x;
    RayDesc ray = {float3(starts[id], 0), 0, float3(0, 0, 1), 100};
    Payload payload = (Payload)0;
    TraceRay(scene, RAY_FLAG_NONE, 0xff, 0, 0, 0, ray, payload);
    results[id] = payload.value;
}
[shader("intersection")] void intersect() {
    Attributes found = {ObjectRayOrigin().x, ObjectToWorld3x4()[0][3]};
    ReportHit(3.5, 0, found);
}
[shader("anyhit")] void screen(inout Payload payload, Attributes hit) {
    if (all(WorldRayOrigin().xy == 1))
        IgnoreHit();
}
[shader("closesthit")] void shade(inout Payload payload, Attributes hit) {
    payload.value = float4(RayTCurrent(), InstanceID(), hit.at);
}
[shader("miss")] void sky(inout Payload payload) { payload.value = -1; }
