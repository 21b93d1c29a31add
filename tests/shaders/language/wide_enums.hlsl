// An enum that states no type has 64 bits if its values need them.
#define RESULT uint
#include "../results.hlsli"

enum Large { SMALL = 1, LARGE = 0x100000000, LARGER };
enum Signed { MINUS = -1, ALL = 0xffffffff };
enum Flags { TOP = 0x80000000, BOTH = TOP | 1, HALF = TOP >> 1 };

[numthreads(1, 1, 1)]
void main() {
    Large large = LARGER;
    put(sizeof(Large));               //! expect u0 = 8,
    put(uint((uint64_t)large >> 32)); //! 1,
    put(uint(large + SMALL));         //! 2,
    put(sizeof(Signed));              //! 8,
    put((int64_t)MINUS < ALL);        //! 1,
    put(sizeof(Flags));               //! 4,
    put(HALF);                        //! 1073741824
}
