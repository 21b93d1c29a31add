// A query may be returned, from either of two places and inside a struct, and is never copied.
//! flags -fspv-target-env=vulkan1.2
//! spirv: omits (?s)(%\w+) = OpTypeRayQueryKHR.*OpLoad \1\s
//! dxil: omits = alloca
//! scene t1
//! expect u0 = float 2 3 1 1
RWStructuredBuffer<float> results : register(u0);
RaytracingAccelerationStructure scene : register(t1);
typedef RayQuery<RAY_FLAG_FORCE_OPAQUE> Probe;
struct Tagged { Probe probe; float tag; };

Probe cast(float start) {
    RayDesc ray = {float3(1, 1, start), 0, float3(0, 0, 1), 100};
    Probe probe;
    probe.TraceRayInline(scene, 0, 0xff, ray);
    probe.Proceed();
    return probe;
}

Probe cast_either(uint id) {
    if (id == 0)
        return cast(0);
    return cast(-1);
}

Tagged cast_tagged() {
    Tagged tagged;
    tagged.probe = cast(1.5);
    tagged.tag = 2;
    return tagged;
}

[numthreads(2, 1, 1)]
void main(uint id : SV_DispatchThreadID) {
    Probe probe = cast_either(id);
    Tagged tagged = cast_tagged();
    results[id] = probe.CommittedRayT();
    results[2 + id] = tagged.probe.CommittedRayT() * tagged.tag;
}
