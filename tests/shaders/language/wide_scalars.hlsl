// 64-bit integers and doubles keep their bits.
//! buffer t1 = uint64 0x100000001 double 0.1
//! expect u0 = uint64 0x300000003 0x10000000100 1 double 0.30000000000000004
RWByteAddressBuffer results : register(u0);
ByteAddressBuffer inputs : register(t1);

[numthreads(1, 1, 1)]
void main() {
    uint64_t big = inputs.Load<uint64_t>(0);
    results.Store(0, big * 3);
    results.Store(8, big << 8);
    results.Store(16, big >> 32);
    results.Store(24, inputs.Load<double>(8) * 3);
}
