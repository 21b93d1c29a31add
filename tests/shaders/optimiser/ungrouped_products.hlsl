// Regrouping these would overflow.
//! buffer t1 = float 1e-30 2e-30 1e25 1e20
//! tolerance 1e-5
#include "../results.hlsli"
StructuredBuffer<float4> inputs : register(t1);

[numthreads(1, 1, 1)]
void main() {
    float4 v = inputs[0];
    precise float2 exact = v.xy * v.z * v.w;
    put_all(exact);                  //! expect u0 = float 1e15 2e15,
    put_all(v.yx * v.w * 1e25);      //! 2e15 1e15
}
