// Registers may not overlap, and the root signature must bind what is used.
//! compile ps_6_0 main
Texture2D pair[2] : register(t0);
Texture2D clash : register(t1); //! error: both have register t1

[RootSignature("DescriptorTable(SRV(t0), visibility = SHADER_VISIBILITY_VERTEX)")] //! error: not bound
float4 main(out int depth : SV_Depth) : SV_Target { //! error: must be of floats
    depth = 1;
    return pair[1][0 .xx] + clash[0 .xx];
}
