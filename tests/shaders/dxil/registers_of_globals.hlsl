// A register of any class places a member of $Globals, and a texture takes the clause of its class.
//! compile ps_6_0 main
//! lists cbufferLoadLegacy.i32\(.*, i32 5\)
//! lists cbufferLoadLegacy.f32\(.*, i32 3\)
//! lists twice +texture +f32 +2d +T0 +t4 +1
int4 counts : register(i5);
float4 colour : register(b3);
Texture2D twice : register(s2) : register(t4);

float4 main() : SV_Target {
    return colour + twice[counts.xy];
}
