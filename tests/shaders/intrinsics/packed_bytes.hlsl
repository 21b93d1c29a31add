// Packing, unpacking and dot products of bytes.
//! buffer t1 = byte 1 2 3 255
//! expect u0 = 361 105 -1 255 0x00ff0201 0x002c0201
RWStructuredBuffer<int> results : register(u0);
StructuredBuffer<uint> inputs : register(t1);

[numthreads(1, 1, 1)]
void main() {
    uint bytes = inputs[0];
    results[0] = dot4add_u8packed(bytes, 0x01010101, 100);
    results[1] = dot4add_i8packed(bytes, 0x01010101, 100);
    results[2] = unpack_s8s32(bytes).w;
    results[3] = unpack_u8u32(bytes).w;
    results[4] = pack_clamp_u8(int4(1, 2, 300, -4));
    results[5] = pack_u8(uint4(1, 2, 300, 256));
}
