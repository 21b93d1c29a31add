// A constant of minimum precision is cut to 16 bits, on every target.
#include "../results.hlsli"
static const min16uint all_ones = -1;
static const min16int wrapped = 0x18000;

[numthreads(1, 1, 1)]
void main() {
    put(all_ones);               //! expect u0 = float 65535,
    put(wrapped);                //! -32768,
    put((min16uint)0x12345);     //! 9029,
    put((min16float)1.0001);     //! 1,
    put(sizeof(min16uint));      //! 2,
    put(sizeof(min16float2));    //! 8
}
