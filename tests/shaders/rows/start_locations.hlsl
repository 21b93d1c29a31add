// A draw starts at vertex 0 and instance 0.
//! compile vs_6_8 vertex
//! compile ps_6_8 pixel
//! flags -fspv-target-env=vulkan1.1
//! draw triangles 3 1
//! expect pixel 0 0 = float 5 7 0 1
//! lists (?s)startVertexLocation.i32\(i32 256\).*startInstanceLocation.i32\(i32 257\)
//! spirv: lists (?s)BuiltIn BaseVertex.*BuiltIn BaseInstance
#include "../fullscreen.hlsli"
float4 vertex(uint id : SV_VertexID, int first : SV_StartVertexLocation,
              uint first_instance : SV_StartInstanceLocation,
              out nointerpolation float2 starts : STARTS) : SV_Position {
    starts.x = first + 5;
    starts.y = first_instance + 7;
    return corner(id);
}
float4 pixel(float4 at : SV_Position, nointerpolation float2 starts : STARTS) : SV_Target {
    return float4(starts, 0, 1);
}
