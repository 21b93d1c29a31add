// A register's offset is ignored, a bare class is register 0, and members may overlap.
//! compile ps_6_0 main
//! lists image +texture +f32 +2d +T0 +t1 +1
//! lists Constants +cbuffer +NA +NA +CB0 +cb0 +1
Texture2D image : register(t1[2]);   //! warning: offset in brackets is ignored
cbuffer Constants : register(b) {
    float4 colour : packoffset(c0);
    uint2 at : packoffset(c0);   //! warning: the offset of 'at' makes it overlap 'colour'
}

float4 main() : SV_Target {
    return colour + image[at];
}
