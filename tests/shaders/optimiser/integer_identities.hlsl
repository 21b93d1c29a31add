// Shifts, masks and offsets are rearranged, and the low half of a product needs no 64-bit type.
//! spirv: omits Int64
//! dxil: omits 64-Bit
//! buffer t1 = uint 0xF1234567 0x80000003 9
#define RESULT uint
#include "../results.hlsli"
StructuredBuffer<uint> inputs : register(t1);

[numthreads(1, 1, 1)]
void main() {
    uint a = inputs[0], b = inputs[1], c = inputs[2];
    put((a & 0x7FE0) >> 5);                                //! expect u0 = uint 0x22B,
    put((int(a) & int(0x90000F00)) >> 8);                  //! 0xFF900005,
    put(a >> 12 >> 16);                                    //! 0xF,
    put(a << 20 << 12);                                    //! 0,
    put(int(a) >> 20 >> 20);                               //! 0xFFFFFFFF,
    put(a / 16 + a % 8);                                   //! 0xF12345D,
    put(a / (1 << c) + a % (1u << c));                     //! 0x789309,
    put(a / (3 << c));                                     //! 0x28308B,
    put((b + 5) * 10 + (c + 1));                           //! 90,
    put((b + 0x7FFFFFFF) << 4);                            //! 0x20,
    put(uint(uint64_t(a) * uint64_t(b)));                  //! 0x5369D035,
    put(int((int64_t(int(b)) << 2) - (uint64_t(c) ^ 1)));  //! 4
}
