// A shader writes back only the members of its payload that it may change.
//! compile lib_6_6
//! flags -fspv-target-env=vulkan1.2
//! dxil: omits define void @"[^"]*miss[^}]*float
//! scene t1
//! trace 1 1 1
//! expect u0 = float 1 2 3 int 9 4
struct Inner { int changed, kept; };
struct Parcel { float3 place; Inner inner; };
RWStructuredBuffer<Parcel> results : register(u0);
RaytracingAccelerationStructure scene : register(t1);

[shader("raygeneration")]
void start() {
    Parcel parcel = {1, 2, 3, 0, 4};
    RayDesc ray = {float3(0, 0, 0), 0, float3(0, 0, -1), 10};
    TraceRay(scene, RAY_FLAG_NONE, 0xFF, 0, 0, 0, ray, parcel);
    results[0] = parcel;
}

[shader("miss")]
void miss(inout Parcel parcel) {
    parcel.inner.changed = parcel.inner.kept + 5;
}
