// Reductions, scans and ballots over four lanes, and under divergence.
//! flags -fspv-target-env=vulkan1.1
//! expect u0 = 10 0 10 2  10 1 10 4  10 3 10 2  10 6 10 4
RWStructuredBuffer<uint4> results : register(u0);

[numthreads(4, 1, 1)]
void main(uint id : SV_DispatchThreadID) {
    uint4 result = uint4(WaveActiveSum(id + 1), WavePrefixSum(id + 1),
                         WaveActiveBallot(id & 1).x, 0);
    if (id & 1)
        result.w = WaveActiveSum(id);
    else
        result.w = WaveActiveMax(id);
    results[id] = result;
}
