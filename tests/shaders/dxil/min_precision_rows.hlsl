// In a cbuffer, but not in a struct, a change to or from minimum precision starts a register.
//! compile ps_6_6
//! lists cbufferLoadLegacy.f32\(i32 59, %dx.types.Handle %[0-9]+, i32 1\)
//! lists cbufferLoadLegacy.f16\(i32 59, %dx.types.Handle %[0-9]+, i32 2\)
//! lists ResourceProperties \{ i32 13, i32 56 \}
struct Mixed { min16float low; float full; };
cbuffer Constants {
    min16float first;
    float second;
    min16float third;
    min16int fourth;
    Mixed mixed;
}

float4 main() : SV_Target {
    return float4(second, third, 0, 0);
}
