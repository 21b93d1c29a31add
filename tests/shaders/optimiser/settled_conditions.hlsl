// For DXIL, a comparison that an enclosing branch has settled keeps no resource alive.
//! omits spare
//! buffer t1 = 3 -2 5
//! buffer t2 = 0
#define RESULT int
#include "../results.hlsli"
StructuredBuffer<int> inputs : register(t1);
StructuredBuffer<int> spare : register(t2);

[numthreads(1, 1, 1)]
void main() {
    int a = inputs[0], b = inputs[1], c = inputs[2], sum = 0;
    if (a < 4 && b != c) {
        if (a >= 8)
            sum += spare[0];
        if (b == c)
            sum += spare[1];
        if (a < 3)
            sum += inputs[0];
        if (a > 2)
            sum += inputs[2];
    }
    put(sum); //! expect u0 = 5,

    if (b >= -1) {
        sum = inputs[0];
    } else {
        if (b > -2)
            sum += spare[2];
        if (b == -2)
            sum += inputs[1];
    }
    put(sum); //! 3
}
