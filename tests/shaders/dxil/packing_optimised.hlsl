// -pack-optimized places wide elements first.
//! flags -pack-optimized
//! compile vs_6_0 main
//! lists SV_Position +0 +xyzw +0 +POS
//! lists WIDE +0 +xyz +1 +NONE
//! lists NARROW +0 +w +1 +NONE
void main(out float narrow : NARROW, out float3 wide : WIDE, out float4 position : SV_Position) {
    narrow = 1;
    wide = 2;
    position = 3;
}
