// So that reflection lists what it does with dxc, -Gis keeps every resource and input.
//! compile ps_6_0
//! flags -Gis -fspv-target-env=vulkan1.1
//! spirv: lists OpDecorate %unused Binding 3
//! spirv: lists OpDecorate %in_var_UNUSED Location 0
Texture2D unused : register(t3);

float4 main(float input : UNUSED) : SV_Target {
    return 1;
}
