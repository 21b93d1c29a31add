// Inputs that need more of a device than lavapipe has, or more of a pipeline than a test makes.
//! compile ps_6_4 pixel
//! flags -fspv-target-env=vulkan1.1
//! lists SV_ViewportArrayIndex +0 .* VPINDEX
//! lists SV_ShadingRate +0 .* SHDINGRATE
//! lists SV_Barycentrics +0 .* BARYCEN
//! lists SV_CullDistance +0 .* CULLDST
//! lists @dx.op.viewID.i32\(i32 138\)
//! lists @dx.op.innerCoverage.i32\(i32 92\)
//! lists @dx.op.attributeAtVertex.f32\(i32 137, i32 0, i32 0, i8 0, i8 2\)
//! spirv: lists BuiltIn ViewportIndex
//! spirv: lists BuiltIn ShadingRateKHR
//! spirv: lists BuiltIn BaryCoordKHR
//! spirv: lists BuiltIn CullDistance
//! spirv: lists BuiltIn ViewIndex
//! spirv: lists BuiltIn FullyCoveredEXT
//! spirv: lists OpDecorate %in_var_TAG PerVertexKHR
float4 pixel(nointerpolation float tag : TAG, uint viewport : SV_ViewportArrayIndex,
             uint rate : SV_ShadingRate, float3 weights : SV_Barycentrics,
             float distance : SV_CullDistance, uint view : SV_ViewID,
             uint inner : SV_InnerCoverage) : SV_Target {
    return float4(weights * GetAttributeAtVertex(tag, 2), viewport + rate + view + inner + distance);
}
