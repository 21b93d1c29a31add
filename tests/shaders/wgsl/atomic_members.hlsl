// One member, or one lane, is atomic; the whole struct is still copied. A raw word may be signed.
//! buffer u0 = 5 7 1 2  0 0 0 0
//! buffer u1 = 3
//! expect u0 = 9 7 1 6  9 7 1 6
//! expect u1 = -3
struct Tally {
    uint count;
    int plain;
    int2 lanes;
};
RWStructuredBuffer<Tally> tallies : register(u0);
RWByteAddressBuffer raw : register(u1);

[numthreads(4, 1, 1)]
void main(uint thread : SV_GroupIndex) {
    InterlockedAdd(tallies[0].count, 1);
    InterlockedAdd(tallies[0].lanes.y, 1);
    raw.InterlockedMin(0, -int(thread));
    DeviceMemoryBarrierWithGroupSync();
    if (thread == 0)
        tallies[1] = tallies[0];
}
