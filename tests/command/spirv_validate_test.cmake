# `umber val`, and the check that every compile to SPIR-V ends with.
set(head "OpCapability Shader\nOpCapability Linkage\n")
set(body "OpMemoryModel Logical GLSL450\n%f = OpTypeFloat 32\n%s = OpTypeStruct %f %f %f\n")
given(a.spvasm "${head}${body}")
umber(as a.spvasm -o a.spv)
umber(val a.spv SAYS "^\n$")
umber(val --max-struct-members 3 STDIN a.spv)
umber(val --max-struct-members 2 a.spv STATUS 1 SAYS "limit of 2 members.*OpTypeStruct %float")
umber(val --target-env vulkan1.0 a.spv STATUS 1 SAYS "SPIR-V 1.6 is too new for vulkan1.0")
umber(val --target-env vulkan1.3 a.spv STATUS 1 SAYS "does not take the Linkage capability")
umber(val --max-id-bound many a.spv STATUS 2 SAYS "positive numbers")
umber(val --image-descriptor-layout 32 a.spv STATUS 2 SAYS "SIZE:ALIGN")
umber(val a.spvasm STATUS 1 SAYS "not a SPIR-V module")
umber(val --help PRINTS "--scalar-block-layout")

given(vendor.spvasm "${head}OpExtension \"SPV_ARM_tensors\"\n${body}")
umber(as vendor.spvasm -o vendor.spv)
umber(val vendor.spv SAYS "warning: not every rule was checked for: SPV_ARM_tensors")

# Opcode 128 is OpIAdd, which cannot add floats.
given(inline.hlsl "[[vk::ext_instruction(128)]] float add(float a, float b);
float main(float x : X) : SV_Target { return add(x, x); }\n")
umber(-T ps_6_0 -spirv inline.hlsl -Fo inline.spv STATUS 1
      SAYS "inline.hlsl:2:.*invalid SPIR-V.*OpIAdd")
expect_no_file(inline.spv)
umber(-T ps_6_0 -spirv -Vd inline.hlsl -Fo inline.spv)
umber(val inline.spv STATUS 1 SAYS "the result must be")
