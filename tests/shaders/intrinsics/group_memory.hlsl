// Each group reverses its own values through shared memory.
//! dispatch 2 1 1
//! expect u0 = 11 10 1 0 13 12 3 2
RWStructuredBuffer<uint> results : register(u0);
groupshared uint tile[4];
[numthreads(2, 2, 1)]
void main(uint index : SV_GroupIndex, uint3 group : SV_GroupID, uint2 at : SV_DispatchThreadID) {
    tile[index] = at.y * 10 + at.x;
    GroupMemoryBarrierWithGroupSync();
    results[group.x * 4 + index] = tile[3 - index];
}
