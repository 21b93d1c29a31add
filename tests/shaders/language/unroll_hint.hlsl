// In HLSL 202x the count of [unroll] never ends a loop, and const chooses between methods.
//! flags -HV 202x
//! buffer t1 = 5
#define RESULT int
#include "../results.hlsli"
StructuredBuffer<int> inputs : register(t1);

struct Overloaded {
    int value;
    int get() { return value; }
    int get() const { return -value; }
};

[numthreads(1, 1, 1)]
void main() {
    int count = inputs[0], rounds = 0;
    [unroll(2)] for (int i = 0; i < count; i++)
        rounds++;
    put(rounds); //! expect u0 = 5,
    rounds = 0;
    [unroll(2)] for (int j = 0; j < 7; j++)
        rounds++;
    put(rounds); //! 7,

    Overloaded changeable = {3};
    const Overloaded fixed = {3};
    put(changeable.get()); //! 3,
    put(fixed.get());      //! -3
}
