// Built-ins that only Vulkan has.
//! compile vs_6_0 vertex
//! compile ps_6_0 pixel
//! flags -fspv-target-env=vulkan1.1
//! draw triangles 3 1
//! expect pixel 0 0 = float 5 7 0 1
//! spirv: lists (?s)BuiltIn DrawIndex.*BuiltIn DeviceIndex.*HelperInvocation
#include "../fullscreen.hlsli"
float4 vertex(uint id : SV_VertexID, [[vk::builtin("DrawIndex")]] uint draw : DRAW,
              [[vk::builtin("DeviceIndex")]] uint device : DEVICE,
              out nointerpolation float2 indices : INDICES) : SV_Position {
    indices = float2(draw + 5, device + 7);
    return corner(id);
}
float4 pixel(nointerpolation float2 indices : INDICES,
             [[vk::builtin("HelperInvocation")]] bool is_helper : HELPER) : SV_Target {
    return float4(indices, is_helper, 1);
}
