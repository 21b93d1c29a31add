// Scalars are multiplied together before a vector, and a vector meets each matrix in turn.
//! spirv: omits OpMatrixTimesMatrix
//! buffer t1 = float 1 2 3 4  2 3 5 0  1 0 1 2  0 1 0 1  2 0 0 1
#include "../results.hlsli"
StructuredBuffer<float4> inputs : register(t1);

[numthreads(1, 1, 1)]
void main() {
    float4 v = inputs[0], s = inputs[1];
    put_all(v * s.x * s.y * 0.5 * s.z);      //! expect u0 = float 15 30 45 60,
    put(dot(v * s.x, s * s.y) * 2);          //! 276,
    put_all(v * s.z + v * s.x);              //! 7 14 21 28,
    put_all(s.xy * v.w - s.zw * v.w);        //! -12 12,
    float4 kept = v.wzyx * s.y;
    put_all(kept * s.x + kept);              //! 36 27 18 9,
    put_all(clamp(v - 2, saturate(s.w + 0.5), 1)); //! 0.5 0.5 1 1,
    float2x3 wide = float2x3(v.xyz, s.xyz);
    float3x4 tall = float3x4(inputs[2], inputs[3], inputs[4]);
    put_all(mul(mul(wide, tall), v));        //! 42 72,
    put_all(mul(s.xy, mul(wide, tall)));     //! 50 13 8 50
}
