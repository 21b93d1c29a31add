// An element of a swizzle is a place, with a warning that dxc drops the store.
//! buffer t1 = 1
#include "../results.hlsli"
StructuredBuffer<int> inputs : register(t1);

[numthreads(1, 1, 1)]
void main() {
    float3 colour = float3(1, 2, 3);
    colour.bg[inputs[0]] = 9; //! warning: drops a store
    put_all(colour);          //! expect u0 = float 1 9 3
}
