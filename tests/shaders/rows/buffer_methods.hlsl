// Loads, stores and atomics by method.
//! buffer t1 = 1 2 3 4 5 6
//! buffer t2 = 10 20
//! texels u3 r32u = 30 40
//! buffer u4 = 0*8 12*6
//! expect u4 = 0 1 2 3 4 5 6 7 18 4 14 10 1 2
//! expect u0 = uint,
#define RESULT uint
#include "../results.hlsli"
ByteAddressBuffer source : register(t1);
StructuredBuffer<uint> structured : register(t2);
RWBuffer<uint> typed : register(u3);
RWByteAddressBuffer raw : register(u4);

[numthreads(1, 1, 1)]
void main() {
    put_all(source.Load2(4));                       //! 2 3,
    put_all(source.Load3(12));                      //! 4 5 6,
    put_all(source.Load4(8));                       //! 3 4 5 6,
    put(structured.Load(1));                        //! 20,
    put(typed.Load(1));                             //! 40,
    raw.Store3(4, uint3(1, 2, 3));
    raw.Store4(16, uint4(4, 5, 6, 7));
    uint before;
    raw.InterlockedAdd(32, 6, before);
    put(before);                                    //! 12,
    raw.InterlockedAnd(36, 6);
    raw.InterlockedOr(40, 6);
    raw.InterlockedXor(44, 6);
    raw.InterlockedCompareStore(48, 12, 1);
    raw.InterlockedCompareStore(48, 12, 9);
    raw.InterlockedCompareExchange(52, 12, 2, before);
    put(before);                                    //! 12
}
