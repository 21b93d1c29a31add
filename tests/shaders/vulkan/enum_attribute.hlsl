// As in dxc, an enum is a signed attribute whatever it is based on.
//! compile vs_6_0 main
//! spirv: lists OpTypePointer Input %\w*int
//! spirv: omits OpTypePointer Input %uint
enum Side : uint { LEFT, RIGHT };

float4 main(Side side : SIDE) : SV_Position {
    return side == RIGHT;
}
