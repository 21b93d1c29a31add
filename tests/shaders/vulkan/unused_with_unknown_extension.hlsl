// An extension that the compiler does not know keeps every resource and input.
//! compile ps_6_0
//! spirv: lists OpDecorate %unused Binding 3
//! spirv: lists OpDecorate %in_var_UNUSED Location 0
Texture2D unused : register(t3);

[[vk::ext_extension("SPV_EXAMPLE_unknown")]]
float4 main(float input : UNUSED) : SV_Target {
    return 1;
}
