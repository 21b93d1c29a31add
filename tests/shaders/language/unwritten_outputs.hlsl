// An `out` argument that is not written keeps its value.
//! buffer t1 = 0
#define RESULT uint
#include "../results.hlsli"
StructuredBuffer<uint> inputs : register(t1);
static uint global = 100;

struct Pair { uint a, b; };
void maybe(bool does, out uint value) { if (does) value = 5; }
void half_of(out Pair pair) { pair.a = 1; }

[numthreads(1, 1, 1)]
void main() {
    uint local = 200;
    Pair pairs[2] = {300, 301, 302, 303};
    maybe(inputs[0], global);
    maybe(inputs[0], local);
    half_of(pairs[inputs[0]]);
    put(global);        //! expect u0 = 100,
    put(local);         //! 200,
    put(pairs[0].b);    //! 301
}
