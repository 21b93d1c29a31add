// Registers go only to resources that are used, in the first gap, and a dead lane keeps none alive.
//! compile ps_6_0 main
//! lists pair +texture +f32 +2d +T0 +t2 +2
//! lists pinned +texture +f32 +2d +T1 +t1 +1
//! lists single +texture +f32 +2d +T2 +t0 +1
//! lists rest +texture +f32 +2d +T3 +t4 unbounded
//! lists counted +UAV +struct +r/w\+cnt +U0 +u0
//! omits unused|dead
Texture2D unused : register(t0);
Texture2D pair[2];
Texture2D pinned : register(t1);
Texture2D dead, single, rest[];
RWStructuredBuffer<float> counted;

float4 main(uint i : INDEX) : SV_Target {
    float2 both = float2(single[0 .xx].x, dead[0 .xx].x) * float2(1, 0);
    return pair[i][0 .xx] + pinned[0 .xx] + both.xyxy + rest[i][0 .xx] + counted.IncrementCounter();
}
