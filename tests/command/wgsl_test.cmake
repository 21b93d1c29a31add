# `umber wgsl` and `-wgsl`, as a user runs them. tests/shaders checks what the output computes.
function(given_mask_module name length)
  given(${name}.spvasm "
    OpCapability Shader
    OpMemoryModel Logical GLSL450
    OpEntryPoint Fragment %main \"main\" %mask %colour
    OpExecutionMode %main OriginUpperLeft
    OpName %mask \"mask\"
    OpName %twice \"twice(i1;\"
    OpName %number \"loop\"
    OpDecorate %mask BuiltIn SampleMask
    OpDecorate %colour Location 0
    %void = OpTypeVoid
    %int = OpTypeInt 32 1
    %zero = OpConstant %int 0
    %length = OpConstant %int ${length}
    %words = OpTypeArray %int %length
    %in_words = OpTypePointer Input %words
    %in_int = OpTypePointer Input %int
    %out_int = OpTypePointer Output %int
    %mask = OpVariable %in_words Input
    %colour = OpVariable %out_int Output
    %main_type = OpTypeFunction %void
    %twice_type = OpTypeFunction %int %int
    %twice = OpFunction %int None %twice_type
    %number = OpFunctionParameter %int
    %start = OpLabel
    %sum = OpIAdd %int %number %number
    OpReturnValue %sum
    OpFunctionEnd
    %main = OpFunction %void None %main_type
    %entry = OpLabel
    %copy = OpCopyObject %in_words %mask
    %word = OpAccessChain %in_int %copy %zero
    %bits = OpLoad %int %word
    %result = OpFunctionCall %int %twice %bits
    OpStore %colour %result
    OpReturn
    OpFunctionEnd")
  umber(as ${name}.spvasm -o ${name}.spv)
endfunction()

given_mask_module(one 1)
umber(wgsl one.spv PRINTS "fn twice\\(loop_: i32\\) -> i32 {\n  return loop_ \\+ loop_.\n}")
umber(wgsl STDIN one.spv PRINTS "@builtin\\(sample_mask\\) mask_in: u32.*mask\\[0\\] = i32\\(mask_in\\)")
given_mask_module(two 2)
umber(wgsl two.spv -o two.wgsl STATUS 1 SAYS "a sample mask has at most 32 bits")
expect_no_file(two.wgsl)

given(invalid.spvasm "OpCapability Shader\n")
umber(as invalid.spvasm -o invalid.spv)
umber(wgsl invalid.spv STATUS 1 SAYS "error: ")
umber(wgsl one.spvasm STATUS 1 SAYS "error: ")
umber(wgsl --help PRINTS "Usage: umber wgsl.*--bind-push-constants")
umber(wgsl --bind-push-constants 1 one.spv STATUS 2 SAYS "needs GROUP:N")

given(push.hlsl "struct P { float4 tint; };\n[[vk::push_constant]] P p;
float4 main() : SV_Target { return p.tint; }\n")
umber(-T ps_6_0 -wgsl push.hlsl PRINTS "var<immediate> p:")
umber(-T ps_6_0 -wgsl -fwgsl-bind-push-constants 5 2 push.hlsl
      PRINTS "@group\\(2\\) @binding\\(5\\) var<uniform> p:")
umber(-T ps_6_0 -spirv push.hlsl -Fo push.spv)
umber(wgsl --bind-push-constants 2:5 push.spv PRINTS "@group\\(2\\) @binding\\(5\\) var<uniform>")

given(shared.hlsl "Texture2D t : register(t0);\nSamplerState s : register(s0);
float4 main(float2 at : AT) : SV_Target { return t.Sample(s, at); }\n")
umber(-T ps_6_0 -wgsl shared.hlsl PRINTS "@binding\\(1\\) var s: sampler"
      SAYS "shared.hlsl:2:[0-9]+: warning: 's' moves from binding 0 to 1")

# What is bound in another way than in Vulkan gets a warning, and reflection says how.
given(other.hlsl [=[
Texture2D<float3> maps[3];
Buffer<float3> points;
RWTexture2D<float3> result;
void main() { result[uint2(0, 0)] = maps[1][uint2(0, 0)] + points[0]; }
]=])
umber(-T ps_6_0 -wgsl other.hlsl -Fre -
      SAYS "'maps' .* from 0 to 2.*'points' moves from binding 1 to 3.*vec3f in each 12.*given rgba32float"
      PRINTS "maps.1.\",[^}]*\"binding\": 1.*storage_buffer.*\"format\": \"rgba32float\"")
umber(-T ps_6_0 -wgsl other.hlsl -fwgsl-storage-format result=r32uint STATUS 1 SAYS "cannot hold")
umber(-T ps_6_0 -wgsl other.hlsl -fwgsl-storage-format rgba8unorm STATUS 2 SAYS "takes NAME=FORMAT")
given(unknown.hlsl "RWTexture2D<float3> t;\nvoid main() { t[uint2(0, 0)] = 1; }\n")
umber(-T ps_6_0 -spirv unknown.hlsl -Fo unknown.spv)
umber(wgsl unknown.spv STATUS 1 SAYS "--storage-format gives it one")
umber(wgsl unknown.spv --storage-format t=rgba16float PRINTS "<rgba16float, write>")
given(narrow.hlsl [=[
[[vk::image_format("rgba8")]] Buffer<float4> packed;
Texture2D many[1001];
float4 texels() : SV_Target { return packed[0]; }
float4 array(uint i : I) : SV_Target { return many[i][uint2(0, 0)]; }
]=])
umber(-T ps_6_0 -wgsl narrow.hlsl -E texels STATUS 1 SAYS "narrow.hlsl:1:.*needs converting")
umber(-T ps_6_0 -wgsl narrow.hlsl -E array STATUS 1 SAYS "more than 1000 elements")

given(wide.hlsl "RWStructuredBuffer<float> b;\n[numthreads(1, 1, 1)] void main() {
b[0] = (float)((double)b[1] * b[2]); }\n")
umber(-T cs_6_0 -wgsl wide.hlsl STATUS 1 SAYS "wide.hlsl:3:[0-9]+: error: WGSL cannot express 64-bit")

given(calls.hlsl "float halve(float amount) { return amount / 2; }
float main(float x : X) : SV_Target { return halve(x); }\n")
umber(-T ps_6_0 -wgsl -fwgsl-keep-functions calls.hlsl
      PRINTS "fn halve\\(amount: f32\\) -> f32 .*fn main\\(.*halve\\(")

# Language extensions are declared, and only where they are used.
given(needs.hlsl "RWTexture2D<uint> t; [numthreads(1, 1, 1)] void main(uint2 at : SV_GroupID) {
t[at] = dot4add_u8packed(t[at], at.x, 0); }
[numthreads(1, 1, 1)] void plain(uint2 at : SV_GroupID) { t[at] = 1; }\n")
umber(-T cs_6_4 -wgsl needs.hlsl
      PRINTS "^requires readonly_and_readwrite_storage_textures.\nrequires packed_4x8_integer_dot_product")
umber(-T cs_6_4 -wgsl -E plain needs.hlsl PRINTS "^@group")
umber(-T ps_6_0 -wgsl push.hlsl PRINTS "^// requires immediate_address_space")

given(flat.hlsl "uint main(uint θ : A, nointerpolation float ⅷ : B) : SV_Target { return θ + ⅷ; }\n")
umber(-T ps_6_0 -wgsl flat.hlsl PRINTS "\\(0\\) @interpolate\\(flat, either\\).*\\(1\\) @interpolate\\(flat, either\\)")
umber(-T ps_6_0 -spirv flat.hlsl -Fo flat.spv)
umber(wgsl flat.spv PRINTS "@interpolate\\(flat\\)")

# SPIR-V may mark only the sum. naga would refuse an index out of range that it can see in a `let`.
given(marked.spvasm "
  OpCapability Shader
  OpMemoryModel Logical GLSL450
  OpEntryPoint Fragment %main \"main\" %in %out
  OpExecutionMode %main OriginUpperLeft
  OpDecorate %in Location 0
  OpDecorate %out Location 0
  OpDecorate %sum NoContraction
  %void = OpTypeVoid
  %float = OpTypeFloat 32
  %uint = OpTypeInt 32 0
  %nine = OpConstant %uint 9
  %two = OpConstant %uint 2
  %pair = OpTypeArray %float %two
  %in_pair = OpTypePointer Input %pair
  %in_float = OpTypePointer Input %float
  %out_float = OpTypePointer Output %float
  %in = OpVariable %in_pair Input
  %out = OpVariable %out_float Output
  %main_type = OpTypeFunction %void
  %main = OpFunction %void None %main_type
  %entry = OpLabel
  %beyond = OpAccessChain %in_float %in %nine
  %x = OpLoad %float %beyond
  %product = OpFMul %float %x %x
  %sum = OpFAdd %float %product %x
  OpStore %out %sum
  OpReturn
  OpFunctionEnd")
umber(as marked.spvasm -o marked.spv)
umber(wgsl marked.spv PRINTS "var v1 = 9u.*precise_f32\\(precise_f32\\([^\n]* \\* [^\n]*\\) \\+ ")

given(depth.hlsl "Texture2D<float> t : register(t0); SamplerState s : register(s1);
SamplerComparisonState c : register(s2);
float main(float3 at : AT) : SV_Target { return t.SampleLevel(s, at.xy, at.z) + t.SampleCmp(c, at.xy, 0); }\n")
umber(-T ps_6_0 -wgsl depth.hlsl PRINTS "i32\\(ceil\\([^\n]* - 0.5\\)\\)")
