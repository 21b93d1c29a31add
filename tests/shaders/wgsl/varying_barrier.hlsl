// No browser takes a barrier that some threads may have returned before.
RWStructuredBuffer<uint> results : register(u0);

[numthreads(4, 1, 1)]
void main(uint thread : SV_GroupIndex) {
    if (results[thread] == 0)
        return;
    GroupMemoryBarrierWithGroupSync(); //! error: a barrier under a condition that may differ
    results[thread] = 1;
}
