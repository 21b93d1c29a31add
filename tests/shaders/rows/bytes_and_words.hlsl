// Functions that take words apart, or join them.
//! buffer t1 = uint 0xffffffff 200 0x01020304
//! expect u0 = uint,
#define RESULT uint
#include "../results.hlsli"
StructuredBuffer<uint> inputs : register(t1);

[numthreads(1, 1, 1)]
void main() {
    uint ones = inputs[0], reference = inputs[2];
    int large = inputs[1];
    put_all(AddUint64(uint2(ones, 1), uint2(2, 5)));                //! 1 7,
    put_all(AddUint64(uint4(3, 1, ones, ones), uint4(2, 5, 1, 0))); //! 5 6 0 0,
    put(pack_s8(int4(large, -large, -1, 3)));                       //! 0x03ff38c8,
    put(pack_clamp_s8(int4(large, -large, -1, 3)));                 //! 0x03ff807f,
    // The bytes 4 3 2 1 slide along 1 2 3 4 5 6 7 8. A zero in the reference is passed over.
    uint2 source = uint2(0x04030201, 0x08070605);
    put_all(msad4(reference, source, uint4(0, 10, 20, 30)));        //! 8 18 30 42,
    put_all(msad4(reference & 0xff, source, 0));                    //! 3 2 1 0
}
