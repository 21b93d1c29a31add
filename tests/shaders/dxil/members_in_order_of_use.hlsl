// The resources in a struct take registers in the order of their uses, a callee's first.
//! compile ps_6_0 main
//! lists maps.b +texture +f32 +2d +T0 +t0
//! lists maps.c +texture +f32 +2d +T1 +t1
//! lists maps.a +texture +f32 +2d +T2 +t2
struct Maps { Texture2D a, b, c; };
Maps maps;

float4 second(uint2 at) { return maps.b[at]; }

float4 main(uint2 at : AT) : SV_Target {
    return maps.c[at] + maps.a[at] * second(at);
}
