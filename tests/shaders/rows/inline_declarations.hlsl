// Inline SPIR-V's modes, decorations, types and storage classes.
//! compile ps_6_0 pixel
//! compile cs_6_0 compute
//! flags -fspv-target-env=vulkan1.3
//! spirv: lists OpCapability StencilExportEXT
//! spirv: lists OpExtension "SPV_EXT_shader_stencil_export"
//! spirv: lists OpExecutionMode %pixel StencilRefReplacingEXT
//! spirv: lists OpExecutionMode %pixel EarlyFragmentTests
//! spirv: lists OpDecorate %stencil BuiltIn FragStencilRefEXT
//! spirv: lists OpDecorate %in_var_X NoPerspective
//! spirv: lists OpDecorateString %in_var_X UserSemantic "chosen"
//! spirv: lists OpDecorateId %in_var_Y UniformId %u?int_3
//! spirv: lists %kept = OpVariable %\w+ Private
//! spirv: lists OpExtInst %float %\w+ Modf %\w+ %kept
//! spirv: lists OpCompositeExtract %float %\w+ 1
//! spirv: lists OpExecutionModeId %compute LocalSizeHintId|OpExecutionModeId %compute LocalSizeId
//! spirv: lists OpTypeInt 16 0
[[vk::ext_builtin_output(5014)]] static int stencil;
[[vk::ext_storage_class(6)]] static float kept;

[[vk::ext_instruction(35, "GLSL.std.450")]] float split(float x, [[vk::ext_reference]] float whole);
[[vk::ext_instruction(81)]] float lane(float2 lanes, [[vk::ext_literal]] uint index);

[[vk::ext_capability(5013), vk::ext_extension("SPV_EXT_shader_stencil_export")]]
[[vk::spvexecutionmode(9)]]
float pixel([[vk::ext_decorate(13), vk::ext_decorate_string(5635, "chosen")]] float x : X,
            [[vk::ext_decorate_id(27, 3)]] float2 y : Y) : SV_Target {
    vk::ext_execution_mode(5027);
    stencil = 1;
    return split(x, kept) + lane(y, 1);
}

[[vk::ext_capability(22), vk::ext_type_def(1, 21)]]
void declare_short([[vk::ext_literal]] int width, [[vk::ext_literal]] int is_signed);
[[vk::ext_instruction(113)]] vk::ext_type<1> shorten(uint x);
[[vk::ext_instruction(113)]] uint widen(vk::ext_type<1> x);
RWStructuredBuffer<uint> results;

[numthreads(1, 1, 1)]
void compute() {
    vk::ext_execution_mode_id(38, 1u, 1u, 1u);
    declare_short(16, 0);
    results[0] = widen(shorten(results[1]));
}
