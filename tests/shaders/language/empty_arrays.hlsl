// An array of no elements takes no room.
//! buffer t1 = 1 2 3 4
#define RESULT uint
#include "../results.hlsli"
struct Record {
    uint before;
    uint none[0];
    uint after;
};
struct Bits { uint low : 4; };
struct NoBits { Bits none[0]; };
struct Last { NoBits nothing; uint word; };
StructuredBuffer<Record> records : register(t1);

[numthreads(1, 1, 1)]
void main() {
    put(records[1].before);   //! expect u0 = 3,
    put(records[1].after);    //! 4,
    put(sizeof(Record));      //! 8,
    put(((Last)7).word);      //! 7
}
