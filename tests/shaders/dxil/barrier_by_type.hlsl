// Barrier takes kinds of memory, or a resource.
//! compile cs_6_8 main
//! buffer u0 = 0*32
//! expect u0 = 31 30 29
//! lists (?s)barrier\(i32 80, i32 9\).*barrierByMemoryHandle\(i32 245, %dx.types.Handle %\d+, i32 4\)
RWStructuredBuffer<uint> results : register(u0);
groupshared uint passed[32];

[numthreads(32, 1, 1)]
void main(uint id : SV_GroupIndex) {
    passed[id] = id;
    Barrier(GROUP_SHARED_MEMORY, GROUP_SCOPE | GROUP_SYNC);
    results[id] = passed[31 - id];
    Barrier(results, DEVICE_SCOPE);
}
