// Five swaps of groups of bits are one instruction. Four are not, nor five with one repeated or
// with a wrong mask.
//! buffer t1 = uint 0x12345678
//! expect u0 = uint 0x1E6A2C48 0x1E6A2C48 0x2C481E6A 0x482C6A1E 0x0E6A2C48
//! dxil: lists Bfrev
//! spirv: lists OpBitReverse
RWStructuredBuffer<uint> results : register(u0);
StructuredBuffer<uint> inputs : register(t1);

uint swap(uint bits, uint mask, uint size) {
    return (bits & mask) << size | (bits & ~mask) >> size;
}

uint swap_bytes(uint bits, uint mask) {
    return swap(swap(swap(swap(bits, 0x55555555, 1), 0x33333333, 2), 0x0F0F0F0F, 4), mask, 8);
}

[numthreads(1, 1, 1)]
void main() {
    uint bits = inputs[0];
    results[0] = swap_bytes(bits << 16 | bits >> 16, 0x00FF00FF);
    uint halves = swap_bytes(bits, 0x00FF00FF);
    results[1] = (halves >> 16 & 0xFFFF) | (halves << 16 & 0xFFFF0000);
    results[2] = halves;
    results[3] = swap(halves, 0x00FF00FF, 8);
    results[4] = (halves >> 16) | (halves << 16 & 0x0FFF0000);
}
