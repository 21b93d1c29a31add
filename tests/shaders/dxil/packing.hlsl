// Elements share a row only if they interpolate alike, and system values go to the right.
//! compile vs_6_0 main
//! lists FIRST +0 +xy +0 +NONE
//! lists FLAT +0 +x +1 +NONE +uint
//! lists SECOND +0 +z +0 +NONE
//! lists SV_Position +0 +xyzw +2 +POS
//! lists SV_RenderTargetArrayIndex +0 +y +1 +RTINDEX
//! lists SV_ClipDistance +0 +x +3 +CLIPDST
//! lists SV_CullDistance +0 +yz +3 +CULLDST
//! lists BASIS +2 +xy +6 +NONE
struct Vertex {
    float2 first : FIRST;
    uint flat : FLAT;
    float second : SECOND;
    float4 position : SV_Position;
    uint layer : SV_RenderTargetArrayIndex;
    float clip : SV_ClipDistance;
    float2 cull : SV_CullDistance;
    float2x3 basis : BASIS;
};

Vertex main() {
    return (Vertex)1;
}
