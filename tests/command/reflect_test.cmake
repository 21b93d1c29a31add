# Reflection gives one answer for both binaries, from the compile or from the file.
given(a.hlsl [=[
struct Light { float3 colour; row_major float2x3 basis; };
cbuffer Frame : register(b1, space2) { float unused; Light lights[2]; float4x3 view; };
StructuredBuffer<Light> more : register(t3);
RWTexture2DArray<uint> counts[4] : register(u4);
#ifdef __spirv__
[[vk::constant_id(7)]] const int bias = -3;
#else
static const int bias = -3;
#endif
float4 main(float2 uv : TEXCOORD3) : SV_Target1 {
    counts[1][uint3(uv, 0)] = bias;
    return lights[1].colour.x + view[0].x + more[0].colour.y;
}
[numthreads(8, 4, 2)] void compute() {}
]=])

# Each pair is a path, with dots between its parts, and what must be there.
function(expect json)
  while(ARGN)
    list(POP_FRONT ARGN path expected)
    string(REPLACE "." ";" parts ${path})
    string(JSON actual GET "${json}" ${parts})
    if(NOT actual STREQUAL expected)
      message(SEND_ERROR "${flags}: ${path} is '${actual}' and not '${expected}'")
    endif()
  endwhile()
endfunction()

function(find_resource json name)
  foreach(index RANGE 2)
    string(JSON actual GET "${json}" resources ${index} name)
    if(actual STREQUAL name)
      string(JSON resource GET "${json}" resources ${index})
    endif()
  endforeach()
  set(${name} "${resource}" PARENT_SCOPE)
endfunction()

foreach(flags "-Qstrip_reflect" "-O3" "-spirv;-fvk-use-dx-layout")
  umber(-T ps_6_0 a.hlsl ${flags} -Fo a.bin -Fre a.json)
  file(READ "${FOLDER}/a.json" json)
  expect("${json}" entry_points.0.stage pixel entry_points.0.inputs.0.semantic TEXCOORD
         entry_points.0.inputs.0.semantic_index 3 entry_points.0.inputs.0.type.columns 2
         entry_points.0.outputs.0.location 1)
  find_resource("${json}" Frame)
  expect("${Frame}" kind constant_buffer set 2 binding 1 type.members.0.is_used OFF
         type.members.1.is_used ON type.members.1.offset 16 type.members.1.type.stride 48
         type.members.1.type.element.members.1.type.is_row_major ON type.members.2.offset 112
         type.members.2.type.rows 4 type.members.2.type.is_row_major OFF type.size 160)
  find_resource("${json}" more)
  expect("${more}" kind storage_buffer is_writable OFF type.stride 36 type.element.name Light
         type.element.members.1.offset 12)
  find_resource("${json}" counts)
  expect("${counts}" kind texture binding 4 count 4 is_writable ON dimension 2d is_arrayed ON
         type.scalar uint)
  if(NOT flags STREQUAL "-Qstrip_reflect")
    execute_process(COMMAND "${UMBER}" reflect a.bin WORKING_DIRECTORY "${FOLDER}"
                    OUTPUT_VARIABLE printed)
    expect_file(a.json "${printed}")
  endif()
  umber(-T cs_6_0 -E compute a.hlsl ${flags} -Fre - PRINTS "\"thread_count\": .8, 4, 2.")
endforeach()
expect("${json}" specialisation_constants.0.id 7 specialisation_constants.0.default -3)

# A name stays text, whatever it holds.
given(odd.spvasm [[
OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "a\"b\\	é"
]])
umber(as odd.spvasm -o odd.spv)
execute_process(COMMAND "${UMBER}" reflect odd.spv WORKING_DIRECTORY "${FOLDER}"
                OUTPUT_VARIABLE json)
string(JSON name GET "${json}" entry_points 0 name)
if(NOT name STREQUAL "a\"b\\\té")
  message(SEND_ERROR "the name became ${name}")
endif()
umber(reflect a.hlsl STATUS 1 SAYS "error")
umber(reflect STATUS 2)

# In DXIL, narrow and one-row matrices take the room that dxc gives them.
given(legacy.hlsl [[
cbuffer Legacy { float a; row_major float1x3 row; half2x2 narrow; half last; };
float main() : SV_Target { return last; }
]])
umber(-T ps_6_2 -enable-16bit-types legacy.hlsl -Fre legacy.json)
file(READ "${FOLDER}/legacy.json" json)
expect("${json}" resources.0.type.members.1.offset 16 resources.0.type.members.3.offset 56)
expect("${json}" resources.0.type.members.1.type.kind matrix resources.0.type.members.1.type.rows 1)

# With -wgsl, the resources and names are those that the WGSL declares.
given(moved.hlsl [=[
struct Push { float gain; };
[[vk::push_constant]] Push push;
Texture2D colours : register(t0);
SamplerState soft : register(s0);
RWStructuredBuffer<float> list : register(u0);
[[vk::combinedImageSampler, vk::binding(0, 1)]] Texture2D pair;
[[vk::combinedImageSampler, vk::binding(0, 1)]] SamplerState pair_state;
float4 loop(float2 at : AT) : SV_Target {
    list[list.IncrementCounter()] = push.gain;
    return colours.Sample(soft, at) + pair.Sample(pair_state, at);
}
]=])
umber(-T ps_6_0 -E loop -wgsl -fwgsl-bind-push-constants 5 2 moved.hlsl -Fo moved.wgsl -Fre moved.json)
file(READ "${FOLDER}/moved.wgsl" wgsl)
file(READ "${FOLDER}/moved.json" json)
set(resources "")
foreach(index RANGE 6)
  foreach(key name kind set binding)
    string(JSON ${key} GET "${json}" resources ${index} ${key})
  endforeach()
  string(REPLACE counter.var.list list_counter declared ${name})
  if(NOT wgsl MATCHES "@group\\(${set}\\) @binding\\(${binding}\\) var[^ ]*( read_write>)? ${declared}:")
    message(SEND_ERROR "${name} is not at ${set}, ${binding} in\n${wgsl}")
  endif()
  string(APPEND resources " ${kind}")
endforeach()
string(JSON entry GET "${json}" entry_points 0 name)
if(NOT resources STREQUAL
   " texture sampler storage_buffer storage_buffer texture sampler constant_buffer"
   OR NOT wgsl MATCHES "fn ${entry}\\(")
  message(SEND_ERROR "${json}\n${wgsl}")
endif()
given(counted.hlsl [[
RWStructuredBuffer<float> list;
Texture2D unused;
uint main() : SV_Target { return WaveActiveSum(list.IncrementCounter()); }
]])
umber(-T ps_6_0 -wgsl counted.hlsl -Fre - PRINTS "\"list\".*\"counter.var.list\"")

# Each element of a flattened array has a counter under its own name, and no binding is shared.
given(flat.hlsl [=[
AppendStructuredBuffer<uint> queues[3];
RWStructuredBuffer<uint> after;
[numthreads(1, 1, 1)] void main() { queues[1].Append(after[0]); }
]=])
umber(-T cs_6_0 -spirv -fspv-flatten-resource-arrays flat.hlsl -Fre flat.json)
file(READ "${FOLDER}/flat.json" json)
set(bindings "")
foreach(index RANGE 2)
  foreach(key name binding)
    string(JSON ${key} GET "${json}" resources ${index} ${key})
  endforeach()
  list(APPEND bindings "${binding} ${name}")
endforeach()
list(SORT bindings)
if(NOT bindings STREQUAL "1 queues[1];4 counter.var.queues[1];6 after")
  message(SEND_ERROR "the flattened bindings are ${bindings}")
endif()

# DXIL keeps more of the declaration, in fields of its own. dxc's form of the file says the same.
given(declared.hlsl [[
namespace shapes { template <class T> struct Pair { T first, second; }; }
struct Options { bool2 flags; uint low : 3; uint high : 5; shapes::Pair<min16float> size; };
ConstantBuffer<Options> options;
float main() : SV_Target { return options.high; }
]])
umber(-T ps_6_0 declared.hlsl -Fre declared.json)
umber(-T ps_6_0 declared.hlsl -Fre declared.stat)
execute_process(COMMAND "${UMBER}" reflect declared.stat WORKING_DIRECTORY "${FOLDER}"
                OUTPUT_VARIABLE json)
expect_file(declared.json "${json}")
string(JSON members GET "${json}" resources 0 type members)
expect("${members}" 0.type.scalar uint 0.type.is_bool ON 0.is_used OFF 1.name low 1.is_used ON
       1.bit_fields.1.name high 1.bit_fields.1.first_bit 3 1.bit_fields.1.bit_count 5
       2.type.name Pair 2.type.full_name "shapes::Pair<min16float>"
       2.type.members.1.type.is_minimum_precision ON 2.type.members.1.offset 4)
