// A loop that cannot run twice is an `if`. For DXIL, a counter's bounds decide what is compared with it.
//! omits spare
//! buffer t1 = uint 3 7 4294967290
//! buffer t2 = 0
#define RESULT uint
#include "../results.hlsli"
StructuredBuffer<uint> inputs : register(t1);
StructuredBuffer<uint> spare : register(t2);

[numthreads(1, 1, 1)]
void main() {
    uint sum = 0;
    for (uint x = (inputs[0] & 7) * 2; x < 12; x += 16)
        sum += x;
    for (uint y = (inputs[1] & 7) * 2; y < 12; y += 16)
        sum += 100;
    put(sum); //! expect u0 = 6,

    sum = 0;
    [loop] for (uint i = 0; i < 200; i++)
        sum += 6 + i == 0 ? spare[i] : 1;
    put(sum); //! 200,

    // This counter wraps.
    sum = 0;
    [loop] for (uint j = inputs[2] | 0xFFFFFFF0; j < 0xFFFFFFFF; j += 8) {
        sum += j < 16 ? 10 : 1;
        if (sum > 20)
            break;
    }
    put(sum); //! 21
}
