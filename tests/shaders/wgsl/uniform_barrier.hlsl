// A barrier may follow a branch on a thread's id, and lie under one on its group's.
//! expect u0 = 3 2 1 0
RWStructuredBuffer<uint> results : register(u0);
groupshared uint ids[4];

[numthreads(4, 1, 1)]
void main(uint thread : SV_GroupIndex, uint3 group : SV_GroupID) {
    if (group.x > 0)
        return;
    if (thread < 4)
        ids[thread] = thread;
    GroupMemoryBarrierWithGroupSync();
    results[thread] = ids[3 - thread];
}
