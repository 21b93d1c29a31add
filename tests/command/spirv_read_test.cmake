# Unusual SPIR-V for `umber wgsl` and `umber reflect`: each module is translated, or is refused by
# name, however much its few words stand for.

# A compute shader with the buffer %buffer, whose one word is at %word in BODY.
function(given_module name)
  cmake_parse_arguments(PARSE_ARGV 1 part "" "CAPABILITIES;SIZE;ANNOTATIONS;TYPES;FUNCTIONS;BODY" "")
  if(NOT DEFINED part_SIZE)
    set(part_SIZE "OpExecutionMode %main LocalSize 1 1 1")
  endif()
  given(${name}.spvasm "
    OpCapability Shader ${part_CAPABILITIES}
    OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %main \"main\"
    ${part_SIZE} ${part_ANNOTATIONS}
    OpDecorate %block Block
    OpMemberDecorate %block 0 Offset 0
    %void = OpTypeVoid
    %signature = OpTypeFunction %void
    %bool = OpTypeBool
    %uint = OpTypeInt 32 0
    %zero = OpConstant %uint 0
    %two = OpConstant %uint 2
    %block = OpTypeStruct %uint
    %to_block = OpTypePointer StorageBuffer %block
    %to_word = OpTypePointer StorageBuffer %uint
    %buffer = OpVariable %to_block StorageBuffer
    ${part_TYPES} ${part_FUNCTIONS}
    %main = OpFunction %void None %signature
    %entry = OpLabel
    %word = OpAccessChain %to_word %buffer %zero
    ${part_BODY}
    OpReturn
    OpFunctionEnd")
  umber(as --target-env spv1.3 ${name}.spvasm -o ${name}.spv)
endfunction()

given_module(groups
  ANNOTATIONS "OpDecorate %place DescriptorSet 3 OpDecorate %place Binding 7
               OpDecorate %fixed NonWritable
               %place = OpDecorationGroup %fixed = OpDecorationGroup
               OpGroupDecorate %place %buffer OpGroupMemberDecorate %fixed %block 0"
  TYPES "%shared = OpTypePointer Workgroup %uint %sum = OpVariable %shared Workgroup"
  BODY "%value = OpLoad %uint %word %old = OpAtomicIAdd %uint %sum %two %zero %value")
umber(wgsl groups.spv PRINTS "@group\\(3\\) @binding\\(7\\) var<storage, read>")
umber(reflect groups.spv PRINTS "\"set\": 3,.*\"binding\": 7,.*\"is_writable\": false")

# Sizes from OpSpecConstantOp
function(given_size name operation)
  given_module(${name}
    ANNOTATIONS "OpName %width \"width\" OpName %length \"count\" OpDecorate %width SpecId 4
                 OpDecorate %group BuiltIn WorkgroupSize"
    TYPES "%int = OpTypeInt 32 1 %minus_two = OpConstant %int -2 %uint3 = OpTypeVector %uint 3
           %width = OpSpecConstant %uint 8
           %pair = OpSpecConstantComposite %uint3 %width %two %two
           %x = OpSpecConstantOp %uint CompositeExtract %pair 0
           %length = OpSpecConstantOp %uint ${operation}
           %group = OpSpecConstantComposite %uint3 %length %two %two
           %array = OpTypeArray %uint %length
           %to_array = OpTypePointer Workgroup %array %to_element = OpTypePointer Workgroup %uint
           %tile = OpVariable %to_array Workgroup"
    BODY "%element = OpAccessChain %to_element %tile %two
          %value = OpLoad %uint %element OpStore %word %value")
endfunction()

given_size(product "IMul %x %two")
umber(wgsl product.spv PRINTS "@id\\(4\\) override width: u32 = 8u.
override count: u32 = width \\* 2u..*array<u32, count>.*@workgroup_size\\(count, 2, 2\\)")
given_size(signed "SRem %x %minus_two")
umber(wgsl signed.spv PRINTS "override count: u32 = u32\\(i32\\(width\\) % \\(-2i\\)\\)")
given_size(fixed "ShiftLeftLogical %two %two")
umber(wgsl fixed.spv PRINTS "array<u32, 8>.*@workgroup_size\\(8, 2, 2\\)")
given_size(empty "ISub %two %two")
umber(wgsl empty.spv STATUS 1 SAYS "a size that is not from 1")
given_size(undefined "UDiv %x %zero")
umber(wgsl undefined.spv STATUS 1 SAYS "default value is undefined")

given_module(beyond
  TYPES "%length = OpSpecConstant %uint 2 %array = OpTypeArray %uint %length
         %zeros = OpConstantNull %array"
  BODY "%value = OpCompositeExtract %uint %zeros 5 OpStore %word %value")
umber(wgsl beyond.spv STATUS 1 SAYS "beyond the default length")

# Valid SPIR-V that WGSL has nothing for
given_module(recursive
  FUNCTIONS "%again = OpFunction %void None %signature %start = OpLabel
             %inner = OpFunctionCall %void %again OpReturn OpFunctionEnd"
  BODY "%outer = OpFunctionCall %void %again")
umber(val recursive.spv)
umber(wgsl recursive.spv STATUS 1 SAYS "this function is recursive")

given_module(untyped
  CAPABILITIES "OpCapability UntypedPointersKHR OpExtension \"SPV_KHR_untyped_pointers\""
  ANNOTATIONS "OpDecorate %loose Binding 1"
  TYPES "%anything = OpTypeUntypedPointerKHR StorageBuffer
         %loose = OpUntypedVariableKHR %anything StorageBuffer %block"
  BODY "%part = OpUntypedAccessChainKHR %anything %block %loose %zero")
umber(wgsl untyped.spv STATUS 1 SAYS "cannot translate OpUntypedAccessChainKHR")

given_module(address BODY "%bits = OpBitcast %uint %word OpStore %word %bits")
umber(wgsl address.spv STATUS 1 SAYS "OpBitcast of a pointer")

given_module(holder TYPES "%local = OpTypePointer Function %uint %holder = OpTypeStruct %local"
                    BODY "%nothing = OpUndef %holder")
umber(wgsl holder.spv STATUS 1 SAYS "variable pointers")

# A pointer to a struct that only matches its parameter's logically
given_module(twins
  TYPES "%first = OpTypeStruct %uint %second = OpTypeStruct %uint
         %to_first = OpTypePointer Function %first %to_second = OpTypePointer Function %second
         %getter = OpTypeFunction %uint %to_second %caller = OpTypeFunction %uint
         %given = OpConstantComposite %first %two"
  FUNCTIONS "%get = OpFunction %uint None %getter %pointer = OpFunctionParameter %to_second
             %1 = OpLabel %whole = OpLoad %second %pointer
             %part = OpCompositeExtract %uint %whole 0 OpReturnValue %part OpFunctionEnd
             %call = OpFunction %uint None %caller %2 = OpLabel
             %own = OpVariable %to_first Function %given
             %got = OpFunctionCall %uint %get %own OpReturnValue %got OpFunctionEnd"
  BODY "%value = OpFunctionCall %uint %call OpStore %word %value")
umber(wgsl twins.spv PRINTS "{\n  return 2u.\n}")

given_module(wide_offset
  CAPABILITIES "OpCapability Int64"
  TYPES "%long = OpTypeInt 64 0 %three = OpConstant %long 3"
  BODY "%value = OpLoad %uint %word %bits = OpBitFieldInsert %uint %value %two %three %three
        OpStore %word %bits")
umber(wgsl wide_offset.spv PRINTS "insertBits\\([^,]*, 2u, 3u, 3u\\)")

given_module(repeated BODY "%value = OpLoad %uint %word OpSelectionMerge %end None
                            OpSwitch %value %end 1 %end 1 %end %end = OpLabel")
umber(wgsl repeated.spv STATUS 1 SAYS "one case twice")

# The first member reaches past the second.
given_module(overlap
  ANNOTATIONS "OpDecorate %pushed Block OpDecorate %pair ArrayStride 64
               OpMemberDecorate %pushed 0 Offset 0 OpMemberDecorate %pushed 1 Offset 4"
  TYPES "%one = OpConstant %uint 1 %pair = OpTypeArray %uint %two %pushed = OpTypeStruct %pair %uint
         %to_pushed = OpTypePointer PushConstant %pushed %to_part = OpTypePointer PushConstant %uint
         %constants = OpVariable %to_pushed PushConstant"
  BODY "%part = OpAccessChain %to_part %constants %zero %one
        %value = OpLoad %uint %part OpStore %word %value")
umber(wgsl overlap.spv PRINTS "word16: u32.*[.]word16")

# Arrays that a browser refuses
function(refuse_array type message)
  given_module(array
    TYPES "%most = OpConstant %uint 65535 %more = OpConstant %uint 65536
           %row = OpTypeArray %uint %most %open = OpTypeRuntimeArray %uint %array = ${type}
           %to_array = OpTypePointer Workgroup %array %to_element = OpTypePointer Workgroup %uint
           %tile = OpVariable %to_array Workgroup"
    BODY "%element = OpAccessChain %to_element %tile %two ${ARGN}
          %value = OpLoad %uint %element OpStore %word %value")
  umber(wgsl array.spv STATUS 1 SAYS "${message}")
endfunction()

refuse_array("OpTypeArray %uint %more" "limit of 65535 elements")
refuse_array("OpTypeArray %row %most" "limit of 4 GiB" %two)
refuse_array("OpTypeRuntimeArray %uint" "unsized array outside a storage buffer")
refuse_array("OpTypeStruct %uint %uint %open %uint" "does not end" %two)

# Twenty-eight levels that each hold two of the last
set(structs "%t0 = OpTypeStruct %uint")
set(arrays "%t0 = OpTypeStruct %uint %c0 = OpConstantComposite %t0 %two")
set(calls "%f0 = OpFunction %void None %signature %b0 = OpLabel
           OpControlBarrier %two %two %zero OpReturn OpFunctionEnd")
foreach(last RANGE 27)
  math(EXPR next "${last} + 1")
  string(APPEND structs " %t${next} = OpTypeStruct %t${last} %t${last}")
  string(APPEND arrays " %t${next} = OpTypeArray %t${last} %two
                         %c${next} = OpConstantComposite %t${next} %c${last} %c${last}")
  string(APPEND calls " %f${next} = OpFunction %void None %signature %b${next} = OpLabel
                        %x${next} = OpFunctionCall %void %f${last}
                        %y${next} = OpFunctionCall %void %f${last} OpReturn OpFunctionEnd")
endforeach()
set(tree "%to_tree = OpTypePointer Workgroup %t28 %tree = OpVariable %to_tree Workgroup")
given_module(structs TYPES "${structs} ${tree}" BODY "%whole = OpLoad %t28 %tree")
umber(wgsl structs.spv STATUS 1 SAYS "limit of 262144 members")
string(REPEAT " %zero" 29 path)
set(read_leaf "%leaf = OpAccessChain %to_leaf %tree ${path}
               %value = OpLoad %uint %leaf OpStore %word %value")
given_module(arrays TYPES "${arrays} ${tree} %to_leaf = OpTypePointer Workgroup %uint"
             BODY "OpStore %tree %c28 ${read_leaf}")
umber(wgsl arrays.spv STATUS 1 SAYS "the WGSL passes the limit of")
given_module(calls FUNCTIONS "${calls}" BODY "%call = OpFunctionCall %void %f28")
umber(wgsl calls.spv STATUS 1 SAYS "calls inlined, the code passes the limit")
given_module(reflected TYPES "${structs} %to_tree = OpTypePointer Uniform %t28
                              %tree = OpVariable %to_tree Uniform")
umber(reflect reflected.spv STATUS 1 SAYS "limit of 524288 types")

# An inlined call takes more of the stack than a region does.
set(calls "%f0 = OpFunction %void None %signature %b0 = OpLabel
           OpControlBarrier %two %two %zero OpReturn OpFunctionEnd")
foreach(last RANGE 299)
  math(EXPR next "${last} + 1")
  string(APPEND calls " %f${next} = OpFunction %void None %signature %b${next} = OpLabel
                        %x${next} = OpFunctionCall %void %f${last} OpReturn OpFunctionEnd")
endforeach()
given_module(chain FUNCTIONS "${calls}" BODY "%call = OpFunctionCall %void %f300")
umber(wgsl chain.spv STATUS 1 SAYS "nesting here passes the limit")
