// For DXIL, a local array of vectors has an array for each lane.
//! lists alloca \[5 x i32\]
//! omits alloca \[15 x i32\]
//! buffer t1 = 4 1 2
#define RESULT uint
#include "../results.hlsli"
StructuredBuffer<uint> inputs : register(t1);

struct Item {
    uint2 pair[2];
    uint2x2 square;
    uint last;
};

[numthreads(1, 1, 1)]
void main() {
    uint3 apart[5];
    for (uint i = 0; i < 5; i++)
        apart[i] = uint3(i, 10 * i, 100 * i);
    apart[inputs[0]].yz += 1;
    put_all(apart[inputs[0]]); //! expect u0 = 4 41 401,
    put(apart[inputs[2]].z);   //! 200,

    uint2 picked[3] = {1, 2, 3, 4, 5, 6};
    picked[inputs[2]][inputs[1]] = 9;
    put_all(picked[inputs[2]]); //! 5 9,

    Item items[2] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 11, 12, 13, 14, 15, 16, 17, 18, 19};
    items[inputs[1]].pair[inputs[1]].x = 0;
    put_all(items[inputs[1]].pair[1]);   //! 0 14,
    put_all(items[inputs[1]].square[1]); //! 17 18,
    put(items[inputs[1]].last);          //! 19
}
