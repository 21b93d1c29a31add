// Lanes read their neighbours in a quad.
//! flags -fspv-target-env=vulkan1.1
//! expect u0 = 1 2 3 2  0 3 2 2  3 0 1 2  2 1 0 2
RWStructuredBuffer<uint4> results : register(u0);

[numthreads(4, 1, 1)]
void main(uint id : SV_DispatchThreadID) {
    results[id] = uint4(QuadReadAcrossX(id), QuadReadAcrossY(id), QuadReadAcrossDiagonal(id),
                        WaveReadLaneAt(id, 2));
}
