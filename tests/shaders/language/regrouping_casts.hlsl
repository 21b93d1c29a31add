// A cast that regroups or converts the components is a place, and any index can read it.
//! buffer t1 = 1
#include "../results.hlsli"
StructuredBuffer<uint> inputs : register(t1);

struct Mixed { int a; float2 b; uint c; };
struct Listed { float first; int rest[2]; };

void twice(inout int2 pair) { pair *= 2; }

[numthreads(1, 1, 1)]
void main() {
    int three[3] = {1, 2, 3};
    (int2)three = int2(7, 8);
    put_all((int3)three);                   //! expect u0 = float 7 8 3,
    twice((int2)three);
    put_all((int3)three);                   //! 14 16 3,

    Mixed mixed = {1, 2.5, 3.5, 4};
    put(((Listed)mixed).rest[inputs[0]]);   //! 3,
    Listed listed = {5.5, 6, 7};
    (Listed)mixed = listed;
    put_all((float4)mixed);                 //! 5 6 7 4,
    ((Listed)mixed).rest[1] += 2;
    put_all((float4)mixed);                 //! 5 6 9 4
}
