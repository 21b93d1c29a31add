// Atomics of 64 bits in a raw buffer.
//! buffer u1 = uint64 0xffffffff 5 5 0x300000003*3 1 0x100000001*3
//! expect u1 = int64 0x100000001 -0x100000000 0x100000000 0x100000002 0x700000007,
//!             0x600000005 0x500000006 7 0x100000001 8
//! expect u0 = uint64 0xffffffff 1 0x100000001
RWStructuredBuffer<uint64_t> results : register(u0);
RWByteAddressBuffer raw : register(u1);

[numthreads(1, 1, 1)]
void main() {
    uint64_t mask = 0x500000006ull;
    raw.InterlockedAdd64(0, 2ull, results[0]);
    raw.InterlockedMin64(8, -0x100000000ll);
    raw.InterlockedMax64(16, 0x100000000ull);
    raw.InterlockedAnd64(24, mask);
    raw.InterlockedOr64(32, mask);
    raw.InterlockedXor64(40, mask);
    raw.InterlockedExchange64(48, mask, results[1]);
    raw.InterlockedCompareStore64(56, 0x100000001ull, 7);
    raw.InterlockedCompareStore64(64, 1, 7);
    raw.InterlockedCompareExchange64(72, 0x100000001ull, 8, results[2]);
}
