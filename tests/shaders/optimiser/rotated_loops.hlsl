// A loop whose test has moved to its foot runs as often as before, and so do the test's effects.
//! buffer t1 = 0 3 5 2 0
#define RESULT uint
#include "../results.hlsli"
StructuredBuffer<uint> inputs : register(t1);

[numthreads(1, 1, 1)]
void main() {
    uint i, sum = 7;
    for (i = 0; i < inputs[0]; i++)
        sum += 100;
    put_all(uint2(i, sum)); //! expect u0 = 0 7,

    for (i = 0; i < inputs[2]; i++) {
        if (i == 1)
            continue;
        if (i == inputs[1])
            break;
        sum += 10 + i;
    }
    put_all(uint2(i, sum)); //! 3 29,

    uint item;
    i = 1;
    while ((item = inputs[i++]) != 0)
        sum += item;
    put_all(uint3(i, item, sum)); //! 5 0 39,

    i = 0;
    results[8] = 0;
    while (results[8]++ < inputs[1])
        i++;
    put(i);          //! 3,
    put(results[8]); //! 4
}
