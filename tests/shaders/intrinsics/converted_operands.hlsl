// What is no integer of a fixed width becomes an `int` for the operations on bits, and makes the
// comparison of a raw atomic signed. A literal that is shifted is unsigned only by a `uint` count.
//! buffer t1 = float -3
//! buffer t2 = -2 1
//! buffer u3 = 5 5 5 -1
//! expect u3 = -3 -2 5 3
#define RESULT int
#include "../results.hlsli"
StructuredBuffer<float> floats : register(t1);
StructuredBuffer<int> ints : register(t2);
RWByteAddressBuffer words : register(u3);

[numthreads(1, 1, 1)]
void main() {
    float negative = floats[0];
    min16int narrow = min16int(ints[0]);
    min16uint count = min16uint(ints[1]);
    put(countbits(negative));           //! expect u0 = 31,
    put(firstbithigh(negative));        //! 1,
    put(countbits(narrow));             //! 31,
    put(int(reversebits(count) < 0));   //! 1,
    put(int(-8 >> count));              //! -4,
    put(int(-8 >> uint(count)));        //! 2147483644

    words.InterlockedMin(0, negative);
    words.InterlockedMin(4, narrow);
    words.InterlockedMin(8, uint(narrow));
    words.InterlockedMin(12, 3);
}
