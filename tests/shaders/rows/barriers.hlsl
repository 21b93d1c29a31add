// Each barrier's scope, and values passed through two of them between threads in different waves.
//! compile cs_6_8 main
//! buffer u0 = 0*64
//! expect u0 = 1063 1062 1061
//! lists (?s)\(i32 80, i32 8\).*\(i32 80, i32 2\).*\(i32 80, i32 10\).*\(i32 80, i32 11\)
//! spirv: lists (?s)OpMemoryBarrier %uint_2 %uint_264.*OpMemoryBarrier %uint_1 %uint_2120
//! spirv: lists (?s)OpMemoryBarrier %uint_1 %uint_2376.*OpControlBarrier %uint_2 %uint_1 %uint_2376
RWStructuredBuffer<uint> results : register(u0);
groupshared uint passed[64];

[numthreads(32, 2, 1)]
void main(uint2 place : SV_GroupThreadID) {
    uint id = place.y * 32 + place.x;
    passed[id] = id;
    GroupMemoryBarrier();
    results[id] = 0;
    DeviceMemoryBarrier();
    passed[id] += 1000;
    AllMemoryBarrier();
    results[id] = 1;
    AllMemoryBarrierWithGroupSync();
    results[id] = passed[63 - id];
}
