# What Vulkan asks of a module that has several stages, or a newer SPIR-V than its own version.
given(stages.hlsl [[
[shader("vertex")] float4 vertex() : SV_Position { return WaveGetLaneIndex(); }
[shader("pixel")] float4 pixel() : SV_Target { return WaveGetLaneIndex(); }
]])
umber(-T lib_6_6 -spirv -fspv-target-env=vulkan1.1 stages.hlsl
      PRINTS "SubgroupLocalInvocationId.*SubgroupLocalInvocationId\n[^\n]* Flat\n")

given(strict.hlsl "float main(float x : X) : SV_Target { return x * x; }")
umber(-T ps_6_0 -spirv -fspv-target-env=vulkan1.1spirv1.4 -Gis strict.hlsl
      PRINTS "OpCapability SignedZeroInfNanPreserve")
umber(-T ps_6_0 -spirv -fspv-use-vulkan-memory-model strict.hlsl STATUS 1
      SAYS "strict.hlsl:1:.*needs SPIR-V 1.3; use -fspv-target-env=vulkan1.1")
