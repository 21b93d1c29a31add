// A texture variable that was never assigned is an undefined handle, and its sampler stays bound.
//! compile ps_6_0
//! flags -fspv-preserve-bindings
//! spirv: lists OpUndef
//! spirv: lists OpImageSampleImplicitLod
//! spirv: lists OpDecorate %nearest Binding 1
//! spirv: omits Binding [^1]
SamplerState nearest : register(s1);

float4 main(float2 uv : UV) : SV_Target {
    Texture2D image;
    return image.Sample(nearest, uv); //! spirv: warning: before anything is assigned
}
