// Once one input is read at a vertex, all that are declared `nointerpolation` are arrays.
//! compile ps_6_1
//! spirv: lists OpDecorate %in_var_TAG PerVertexKHR
//! spirv: lists OpDecorate %in_var_TAG Flat
//! spirv: lists OpDecorate %in_var_SHADE PerVertexKHR
//! spirv: omits OpDecorate %in_var_SHADE Flat
//! spirv: lists OpDecorate %in_var_LAYER PerVertexKHR
//! spirv: lists OpDecorate %in_var_LAYER Flat
//! spirv: omits OpDecorate %in_var_COUNT PerVertexKHR
struct Face {
    float shade : SHADE;
    int layer : LAYER;
};

float4 main(nointerpolation float tag : TAG, nointerpolation Face face, uint count : COUNT)
    : SV_Target {
    return float4(GetAttributeAtVertex(tag, 2), face.shade, face.layer, count);
}
