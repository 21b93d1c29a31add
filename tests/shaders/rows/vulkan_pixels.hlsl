// Vulkan's attributes for pixel shaders: attachments, blending, and tests of depth and stencil.
//! compile ps_6_0 blended
//! compile ps_6_0 unchanged
//! compile ps_6_0 greater
//! compile ps_6_0 less
//! spirv: lists OpDecorate %before InputAttachmentIndex 2
//! spirv: lists OpTypeImage %float SubpassData \d 0 0 2
//! spirv: lists OpTypeImage %float SubpassData \d 0 1 2
//! spirv: lists OpImageRead .* Sample %u?int_3
//! spirv: lists OpDecorate %out_var_SV_Target1 Index 1
//! spirv: lists OpExecutionMode %blended PostDepthCoverage
//! spirv: lists OpExecutionMode %unchanged EarlyAndLateFragmentTestsAMD
//! spirv: lists OpExecutionMode %unchanged DepthUnchanged
//! spirv: lists OpExecutionMode %unchanged StencilRefUnchangedFrontAMD
//! spirv: lists OpExecutionMode %unchanged StencilRefUnchangedBackAMD
//! spirv: lists OpExecutionMode %greater StencilRefGreaterFrontAMD
//! spirv: lists OpExecutionMode %greater StencilRefGreaterBackAMD
//! spirv: lists OpExecutionMode %less StencilRefLessFrontAMD
//! spirv: lists OpExecutionMode %less StencilRefLessBackAMD
//! spirv: lists (?s)OpDecorate %image Binding 5.*OpTypeSampledImage
[[vk::input_attachment_index(2)]] SubpassInput<float4> before;
[[vk::input_attachment_index(3)]] SubpassInputMS<float4> samples;
[[vk::combinedImageSampler, vk::binding(5)]] Texture2D<float4> image;
[[vk::combinedImageSampler, vk::binding(5)]] SamplerState filter;

[[vk::post_depth_coverage]]
[earlydepthstencil]
void blended([[vk::location(0), vk::index(0)]] out float4 colour : SV_Target0,
             [[vk::location(0), vk::index(1)]] out float4 weight : SV_Target1) {
    colour = before.SubpassLoad() + image.Sample(filter, 0.5);
    weight = samples.SubpassLoad(3);
}

[[vk::early_and_late_tests, vk::depth_unchanged]]
[[vk::stencil_ref_unchanged_front, vk::stencil_ref_unchanged_back]]
uint unchanged() : SV_StencilRef { return 1; }

[[vk::early_and_late_tests]]
[[vk::stencil_ref_greater_equal_front, vk::stencil_ref_greater_equal_back]]
uint greater() : SV_StencilRef { return 1; }

[[vk::early_and_late_tests]]
[[vk::stencil_ref_less_equal_front, vk::stencil_ref_less_equal_back]]
uint less() : SV_StencilRef { return 1; }
