// A method may change a const local, and may be given a constant as `inout`.
//! buffer t1 = 5
#define RESULT uint
#include "../results.hlsli"
StructuredBuffer<uint> inputs : register(t1);

struct Counter {
    uint state;
    uint next() { return ++state; }
    uint peek(inout uint value) { return value + state; }
};

[numthreads(1, 1, 1)]
void main() {
    const Counter counter = {inputs[0]};
    const uint fixed = inputs[0] + 1;
    counter.next();
    put(counter.next());                 //! expect u0 = 7,
    put(counter.peek(fixed));            //! 13
}
