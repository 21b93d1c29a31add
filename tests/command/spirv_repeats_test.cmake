# Valid modules in which many instructions each make `umber val` walk one long list.

# Sets `text` to `count` copies of the line, in which @ is the number of the copy.
function(repeat text count line)
  set(lines "")
  foreach(number RANGE 1 ${count})
    string(REPLACE "@" ${number} numbered "${line}")
    string(APPEND lines "${numbered}\n")
  endforeach()
  set(${text} "${lines}" PARENT_SCOPE)
endfunction()

function(expect_limit name text)
  given(${name}.spvasm "OpCapability Shader OpCapability Linkage ${text}")
  umber(as ${name}.spvasm -o ${name}.spv)
  umber(val ${name}.spv STATUS 1 SAYS "passes the limit of [0-9]+ steps")
endfunction()

string(REPEAT "OpNoLine\n" 60000 gap)
repeat(calls 700 "%call@ = OpFunctionCall %void %callee %shared")
expect_limit(parameters "
  OpCapability VariablePointers OpMemoryModel Logical GLSL450
  %void = OpTypeVoid %uint = OpTypeInt 32 0 %pointer = OpTypePointer Workgroup %uint
  %plain = OpTypeFunction %void %taking = OpTypeFunction %void %pointer
  %shared = OpVariable %pointer Workgroup
  %callee = OpFunction %void None %taking ${gap} %given = OpFunctionParameter %pointer
  %only = OpLabel OpReturn OpFunctionEnd
  %caller = OpFunction %void None %plain %entry = OpLabel ${calls} OpReturn OpFunctionEnd")

repeat(entries 3000 "OpEntryPoint GLCompute %main \"kernel@\"")
repeat(kernels 3000 "%kernel@ = OpExtInst %void %clspv Kernel %main %name")
expect_limit(kernels "
  %clspv = OpExtInstImport \"NonSemantic.ClspvReflection.1\" OpMemoryModel Logical GLSL450
  ${entries} %name = OpString \"kernel3000\"
  %void = OpTypeVoid %plain = OpTypeFunction %void
  %main = OpFunction %void None %plain %entry = OpLabel OpReturn OpFunctionEnd ${kernels}")

string(REPEAT " %one" 60000 ones)
repeat(tensors 700 "%rank@ = OpSpecConstant %uint 1 %type@ = OpTypeTensorARM %uint %rank@ %shape")
expect_limit(shapes "
  OpCapability TensorsARM OpExtension \"SPV_ARM_tensors\" OpMemoryModel Logical GLSL450
  %uint = OpTypeInt 32 0 %one = OpConstant %uint 1 %length = OpConstant %uint 60000
  %sizes = OpTypeArray %uint %length %shape = OpConstantComposite %sizes ${ones} ${tensors}")
