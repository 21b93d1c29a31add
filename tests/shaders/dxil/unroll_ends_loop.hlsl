// [unroll(N)] ends a loop whose test is small, and not one whose test loads or branches.
//! buffer t1 = 5 1
#define RESULT uint
#include "../results.hlsli"
StructuredBuffer<uint> inputs : register(t1);
#define COUNT(loop) { uint n = 0; [unroll(2)] loop; put(n); }

[numthreads(1, 1, 1)]
void main() {
    uint five = inputs[0];
    COUNT(for (uint i = 0; i < five; i++) n += inputs[1])              //! expect u0 = 2,
    COUNT(for (uint i = 0; i < min(five, 9); i++) n += inputs[1])      //! 2,
    COUNT(do n += inputs[1]; while (n < inputs[0]))                    //! 2,
    COUNT(for (;;) { if (n >= five) break; n += inputs[1]; })          //! 2,
    COUNT(for (uint i = 0; i < inputs[0]; i++) n += inputs[1])         //! 5,
    COUNT(for (uint i = 0; i < five && n < 99; i++) n += inputs[1])    //! 5
}
