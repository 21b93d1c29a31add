// Members of types that WGSL lacks keep their room, and those around them can be used.
//! flags -enable-16bit-types
//! buffer b1 = uint16 1 2 uint 30 double 4 uint 500 0*3
//! buffer u0 = uint64 7 uint 8 int16 -1 -2 uint64 9 uint 10 int16 -3 -4
//! expect u0 = uint64 7 uint 38 int16 -1 -2 uint64 9 uint 510 int16 -3 -4
cbuffer Settings : register(b1) {
    uint16_t2 modes;
    uint first;
    double scale;
    uint second;
};
struct Item {
    uint64_t key;
    uint count;
    int16_t2 place;
};
RWStructuredBuffer<Item> items : register(u0);

[numthreads(2, 1, 1)]
void main(uint thread : SV_GroupIndex) {
    items[thread].count += thread == 0 ? first : second;
}
