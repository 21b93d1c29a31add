// Under a thread's own branch, only some threads make the read that the barrier depends on.
RWStructuredBuffer<uint> results : register(u0);
groupshared uint count;

[numthreads(4, 1, 1)]
void main(uint thread : SV_GroupIndex) {
    count = results[0];
    GroupMemoryBarrierWithGroupSync();
    uint rounds = 0;
    [branch] if (thread > 1)
        rounds = count;
    for (uint i = 0; i < rounds; i++)
        GroupMemoryBarrierWithGroupSync(); //! error: a barrier under a condition that may differ
    results[thread] = 1;
}
