// The members of a cbuffer in a namespace are global names too.
//! buffer b1 = float 3 5 7
#include "../results.hlsli"

namespace outer {
namespace inner {
cbuffer Constants : register(b1) {
    float x;
    float distance;
    float hidden;
}
}
}
static float hidden = 9;

[numthreads(1, 1, 1)]
void main() {
    put(x);                    //! expect u0 = float 3,
    put(::x);                  //! 3,
    put(distance);             //! 5,
    put(outer::inner::hidden); //! 7,
    put(hidden);               //! 9
}
