// Outputs and modes that need a depth or stencil buffer to show.
//! compile ps_6_0 anywhere
//! compile ps_6_0 nearer
//! compile ps_6_0 farther
//! compile ps_6_0 early
//! lists SV_Depth +0 +N/A +\w+ +DEPTH
//! lists SV_DepthLessEqual +0 +N/A +\w+ +DEPTHLE
//! lists SV_DepthGreaterEqual +0 +N/A +\w+ +DEPTHGE
//! lists SV_StencilRef +0 +N/A +\w+ +STENCILREF
//! lists @early, .*\n(.*\n)*!\d+ = !{i32 0, i64 8}
//! spirv: lists BuiltIn FragDepth
//! spirv: lists OpExecutionMode %anywhere DepthReplacing
//! spirv: lists OpExecutionMode %nearer DepthLess
//! spirv: lists OpExecutionMode %farther DepthGreater
//! spirv: lists BuiltIn FragStencilRefEXT
//! spirv: lists OpExecutionMode %early EarlyFragmentTests
float anywhere() : SV_Depth { return 0.5; }
float nearer() : SV_DepthLessEqual { return 0.25; }
float farther(out uint stencil : SV_StencilRef) : SV_DepthGreaterEqual {
    stencil = 3;
    return 0.75;
}
[earlydepthstencil] float4 early() : SV_Target { return 1; }
