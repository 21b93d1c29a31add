// An output depends on the inputs that reach it through a call's arguments, or through a static.
//! compile ps_6_0
//! lists !\{\[6 x i32\] \[i32 4, i32 2, i32 3, i32 3, i32 0, i32 0\]\}
static float kept;

[noinline] void copy(float from, out float to) { to = from + kept; }

float2 main(float4 given : GIVEN) : SV_Target {
    kept = given.y;
    float copied;
    copy(given.x, copied);
    return float2(copied, 2 * copied);
}
