// The format for `*` goes only to the textures that it has enough channels for.
//! flags -fwgsl-storage-format *=rg32float
//! texture u0 2d rg32f 1x1 = float 9*2
//! texture u1 2d rgba32f 1x1 = float 9*4
//! expect u0 = float 5 _
//! expect u1 = float 1 2 3 4
RWTexture2D<float> heights : register(u0);
RWTexture2D<float4> colours : register(u1);

[numthreads(1, 1, 1)]
void main() {
    heights[uint2(0, 0)] = 5;
    colours[uint2(0, 0)] = float4(1, 2, 3, 4);
}
