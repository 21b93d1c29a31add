# `umber batch`: permutations, failures, and outputs that equal those of separate runs.
given(common.h [[
#pragma once
/* A comment that holds
#error nothing */
#define TWICE(x) ((x) \
    + (x))
#if LIGHTS > 1
static const float gain = .5;
#else
static const float gain = 2.0f; // it's plain
#endif
float never_called(float x) { return x * gain; }
float sha\
de(float x) { return TWICE(x) * gain; }
]])
given(a.hlsl [[
#include "common.h"
#include "./common.h"
float main(float x : X) : SV_Target {
#ifdef FOG
    x += FOG;
#endif
    return shade(x) * LIGHTS;
}
]])
given(bad.hlsl "#include \"common.h\"\nfloat main() : SV_Target { return missing; }\n")
given(open.hlsl "#include \"common.h\"\n/* never closed")

given(jobs "# Each line is a job.\r\n\r\n-T ps_6_0 -spirv a.hlsl -vary LIGHTS=1,2 -vary FOG=,3 -Fo a{LIGHTS}_{FOG}.spv  \r\n-T ps_6_0 -DLIGHTS=4 a.hlsl -Fo \"a b.dxil\"")
umber(batch jobs -j 3 SAYS "^5 compiled, 0 failed")

function(expect_as_alone name)
  umber(-T ps_6_0 a.hlsl ${ARGN} -Fo alone)
  expect_same_files(alone "${name}")
endfunction()

expect_as_alone(a1_.spv -spirv -DLIGHTS=1)
expect_as_alone(a2_.spv -spirv -DLIGHTS=2)
expect_as_alone(a1_3.spv -spirv -DLIGHTS=1 -DFOG=3)
expect_as_alone(a2_3.spv -spirv -DLIGHTS=2 -DFOG=3)
expect_as_alone("a b.dxil" -DLIGHTS=4)

# No bad job stops another, and each is named by its line.
given(mixed [[
-T ps_6_0 bad.hlsl -Fo bad.dxil
-T ps_6_0 "a.hlsl
-T ps_6_0 a.hlsl -vary LIGHTS=1,2 -Fo same.dxil
-T ps_6_0 a.hlsl -vary LIGHTS
-T ps_6_0 open.hlsl -Fo open.dxil
-T ps_6_0 a.hlsl -DLIGHTS=1 -Fo last.dxil
]])
umber(batch -j1 mixed STATUS 1 SAYS "^bad.hlsl:2:35: error: [^\n]*'missing'.*mixed:1: error: this job failed: -T.*mixed:2: error: a quote.*mixed:3: error: [^\n]*{LIGHTS}.*mixed:4: error: -vary takes.*open.hlsl:2:1: error: this comment.*1 compiled, 5 failed")
expect_as_alone(last.dxil -DLIGHTS=1)
expect_no_file(bad.dxil)
expect_no_file(same.dxil)

# A binary stays as it is, even one that looks like text with the line ends of an old Mac.
given(returns.spvasm "OpCapability Shader\nOpSource HLSL 13\n")
umber(as returns.spvasm -o returns.spv)
given(copy "-dumpbin returns.spv -Fo copy.spv")
umber(batch copy SAYS "^1 compiled")
expect_same_files(returns.spv copy.spv)

given(empty "")
umber(batch - STDIN empty SAYS "0 compiled, 0 failed")
umber(batch nowhere STATUS 1 SAYS "cannot read 'nowhere'")
umber(batch jobs -j 0 STATUS 2 SAYS "-j takes a number")
umber(batch STATUS 2)

# Enough jobs, for every target, that threads meet in the cache. ThreadSanitizer watches this.
set(crowd "")
foreach(target -nologo -spirv -wgsl)
  string(APPEND crowd "-T ps_6_0 ${target} a.hlsl -vary LIGHTS=1,2,3,4,5,6 -vary FOG=1,2,3,4,5,6"
                      " -Fo crowd{LIGHTS}_{FOG}${target} -Fre crowd{LIGHTS}_{FOG}${target}.json\n")
endforeach()
given(crowd "${crowd}")
umber(batch crowd -j 8 SAYS "^108 compiled, 0 failed")
expect_as_alone(crowd5_6-wgsl -wgsl -DLIGHTS=5 -DFOG=6)

# Whichever thread writes a job's files, a failure there is that job's.
given(no_folder "a file")
given(lost "-T ps_6_0 a.hlsl -vary LIGHTS=1,2,3,4,5,6,7,8 -Fo no_folder/{LIGHTS}.dxil")
umber(batch lost -j 2 STATUS 1 SAYS "no_folder/8.dxil': [^\n]*\nlost:1: error: .*0 compiled, 8 failed")
