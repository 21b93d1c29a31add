// Functions of 16 and of 64 bits.
//! flags -enable-16bit-types -fspv-target-env=vulkan1.1
//! buffer t1 = uint 0xc100 0x80ff7f01 0x3ff00000 0x00400000
//! expect u0 = float,
#include "../results.hlsli"
StructuredBuffer<uint> inputs : register(t1);

[numthreads(1, 1, 1)]
void main() {
    half x = asfloat16(uint16_t(inputs[0]));
    put(x);                                              //! -2.5,
    put(asuint16(x));                                    //! 49408,
    put(asint16(x));                                     //! -16128,
    put(dot2add(half2(x, 2), half2(4, 3), 100));         //! 96,
    put_all(unpack_u8u16(uint8_t4_packed(inputs[1])));   //! 1 127 255 128,
    put_all(unpack_s8s16(int8_t4_packed(inputs[1])));    //! 1 127 -1 -128,

    double near_one = asdouble(inputs[3], inputs[2]); // 1 + 2^-30
    put(float((near_one - 1) * 1073741824));             //! 1,
    put(float(fma(near_one, 3.0L, -3.0L) * 1073741824)); //! 3,
    uint low, high;
    asuint(near_one * 2, low, high);
    put(low);                                            //! 4194304,
    put(high >> 16);                                     //! 16384
}
