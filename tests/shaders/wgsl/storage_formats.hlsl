// A float3 is given four channels, with an alpha of 1. The flag gives a format by name.
//! flags -fwgsl-storage-format packed=rgba8unorm
//! texture u0 2d rgba32f 1x1 = float 9*4
//! texture u1 2d rgba8 1x1 = 0
//! expect u0 = float 1 2 3 1
//! expect u1 = byte 255 0 51 255
RWTexture2D<float3> colours : register(u0);
RWTexture2D<float4> packed : register(u1);

[numthreads(1, 1, 1)]
void main() {
    colours[uint2(0, 0)] = float3(1, 2, 3);
    packed[uint2(0, 0)] = float4(1, 0, 0.2, 1);
}
