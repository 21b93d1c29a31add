// Votes and reads within each of two quads.
//! compile cs_6_7 main
//! flags -fspv-target-env=vulkan1.1
//! expect u0 = 1 0 0  1 0 0  1 0 0  1 0 0   5 1 1  5 1 1  5 1 1  5 1 1
RWStructuredBuffer<uint> results : register(u0);

[numthreads(8, 1, 1)]
void main(uint id : SV_GroupIndex) {
    results[3 * id] = QuadReadLaneAt(id, 1);
    results[3 * id + 1] = QuadAny(id == 6);
    results[3 * id + 2] = QuadAll(id > 2);
}
