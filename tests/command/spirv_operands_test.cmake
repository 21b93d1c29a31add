# Operands that SPIR-V allows and compilers seldom write: types, wide integers and resources.

# A compute shader that stores %result, which BODY may compute from %given.
function(given_module name)
  cmake_parse_arguments(PARSE_ARGV 1 part "" "CAPABILITIES;ANNOTATIONS;TYPES;LOCALS;BODY" "")
  given(${name}.spvasm "
    OpCapability Shader ${part_CAPABILITIES}
    %glsl = OpExtInstImport \"GLSL.std.450\"
    OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %main \"main\"
    OpExecutionMode %main LocalSize 1 1 1
    ${part_ANNOTATIONS}
    OpDecorate %block Block
    OpMemberDecorate %block 0 Offset 0
    %void = OpTypeVoid
    %signature = OpTypeFunction %void
    %uint = OpTypeInt 32 0
    %float = OpTypeFloat 32
    %zero = OpConstant %uint 0
    %two = OpConstant %uint 2
    %block = OpTypeStruct %uint
    %to_block = OpTypePointer StorageBuffer %block
    %to_word = OpTypePointer StorageBuffer %uint
    %buffer = OpVariable %to_block StorageBuffer
    ${part_TYPES}
    %main = OpFunction %void None %signature
    %entry = OpLabel
    ${part_LOCALS}
    %word = OpAccessChain %to_word %buffer %zero
    %given = OpLoad %uint %word
    ${part_BODY}
    OpStore %word %result
    OpReturn
    OpFunctionEnd")
  umber(as --target-env spv1.3 ${name}.spvasm -o ${name}.spv)
endfunction()

# OpSpecConstantOp
given_module(length
  CAPABILITIES "OpCapability CooperativeMatrixNV OpExtension \"SPV_NV_cooperative_matrix\""
  TYPES "%matrix = OpTypeCooperativeMatrixNV %float %two %two %two
         %result = OpSpecConstantOp %uint CooperativeMatrixLengthNV %matrix
         %array = OpTypeArray %uint %result"
  BODY "%anything = OpUndef %array")
umber(wgsl length.spv STATUS 1 SAYS "computed by OpCooperativeMatrixLengthNV")

given_module(chain CAPABILITIES "OpCapability Kernel"
                   TYPES "%result = OpSpecConstantOp %uint AccessChain %two %two")
umber(wgsl chain.spv STATUS 1 SAYS "access chain that is a specialisation constant")

given_module(cast CAPABILITIES "OpCapability Kernel"
                  TYPES "%null = OpConstantNull %block
                         %result = OpSpecConstantOp %uint Bitcast %null")
umber(val cast.spv STATUS 1 SAYS "can be bitcast")

given_module(address CAPABILITIES "OpCapability Kernel"
                     TYPES "%result = OpSpecConstantOp %uint ConvertPtrToU %two")
umber(val address.spv STATUS 1 SAYS "between a pointer and a scalar integer")

# WGSL has no 16-bit or 64-bit integers, but constants of them fold.
function(expect_high_word operation expected)
  given_module(wide
    CAPABILITIES "OpCapability Int16 OpCapability Int64 OpCapability DotProduct
                  OpCapability DotProductInputAll OpExtension \"SPV_KHR_integer_dot_product\""
    TYPES "%ushort = OpTypeInt 16 0 %ulong = OpTypeInt 64 0
           %ushort2 = OpTypeVector %ushort 2 %uint2 = OpTypeVector %uint 2
           %negative = OpConstant %float -2.5 %none = OpConstant %ulong 0
           %shift = OpConstant %uint 32 %large = OpConstant %uint 65536
           %minus_one = OpConstant %ushort 65535 %one = OpConstant %ushort 1
           %larges = OpConstantComposite %uint2 %large %large
           %minus_ones = OpConstantComposite %ushort2 %minus_one %minus_one
           %ones = OpConstantComposite %ushort2 %one %one"
    BODY "%wide = ${operation} %high = OpShiftRightLogical %ulong %wide %shift
          %result = OpUConvert %uint %high")
  umber(wgsl wide.spv PRINTS "member0 = ${expected}u")
endfunction()

expect_high_word("OpConvertFToS %ulong %negative" 4294967295)
expect_high_word("OpExtInst %ulong %glsl FindILsb %none" 4294967295)
expect_high_word("OpSDot %ulong %minus_ones %ones" 4294967295)
expect_high_word("OpUDot %ulong %larges %larges" 2)

given_module(refract
  CAPABILITIES "OpCapability Float16"
  TYPES "%half = OpTypeFloat 16 %half2 = OpTypeVector %half 2"
  BODY "%ray = OpBitcast %half2 %given %ratio = OpBitcast %float %given
        %bent = OpExtInst %half2 %glsl Refract %ray %ray %ratio %result = OpBitcast %uint %bent")
umber(wgsl refract.spv PRINTS "refract\\([^,]*, [^,]*, f16\\(")

# The texture is used after its variable has been given another.
given_module(replaced
  CAPABILITIES "OpCapability ImageQuery"
  ANNOTATIONS "OpName %first \"first\" OpDecorate %first Binding 1 OpDecorate %second Binding 2"
  TYPES "%image = OpTypeImage %float 2D 0 0 0 1 Unknown
         %bound = OpTypePointer UniformConstant %image %own = OpTypePointer Function %image
         %first = OpVariable %bound UniformConstant %second = OpVariable %bound UniformConstant"
  LOCALS "%local = OpVariable %own Function"
  BODY "%old = OpLoad %image %first %new = OpLoad %image %second
        OpStore %local %old OpBranch %loop
        %loop = OpLabel %texture = OpLoad %image %local OpStore %local %new
        OpLoopMerge %end %step None OpBranch %end
        %step = OpLabel OpBranch %loop
        %end = OpLabel %result = OpImageQueryLevels %uint %texture")
umber(wgsl replaced.spv PRINTS "textureNumLevels\\(first\\)")

# A graph may hold extended instructions, but it is not a function.
given(graph.spvasm "
  OpCapability Shader OpCapability Linkage OpCapability GraphARM OpCapability TensorsARM
  OpExtension \"SPV_ARM_graph\" OpExtension \"SPV_ARM_tensors\"
  %debug = OpExtInstImport \"NonSemantic.Shader.DebugInfo.100\"
  OpMemoryModel Logical GLSL450
  %name = OpString \"helper\"
  %void = OpTypeVoid %signature = OpTypeFunction %void %uint = OpTypeInt 32 0
  %zero = OpConstant %uint 0 %one = OpConstant %uint 1
  %tensor = OpTypeTensorARM %uint %one %ports = OpTypeGraphARM 1 %tensor %tensor
  %source = OpExtInst %void %debug DebugSource %name
  %unit = OpExtInst %void %debug DebugCompilationUnit %one %one %source %one
  %type = OpExtInst %void %debug DebugTypeFunction %zero %void
  %about = OpExtInst %void %debug DebugFunction %name %type %source %one %one %unit %name %zero %one
  %helper = OpFunction %void None %signature %entry = OpLabel OpReturn OpFunctionEnd
  %graph = OpGraphARM %ports
  %input = OpGraphInputARM %tensor %zero
  %note = OpExtInst %void %debug DebugFunctionDefinition %about %helper
  OpGraphSetOutputARM %input %zero
  OpGraphEndARM")
umber(as graph.spvasm -o graph.spv)
umber(val graph.spv STATUS 1 SAYS "first block of the function that it names")
