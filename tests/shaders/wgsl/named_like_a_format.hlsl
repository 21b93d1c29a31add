// A variable must not hide the texel format of the same name.
//! texture u0 2d r32f 1x1 = float 0
//! expect u0 = float 5
[[vk::image_format("r32f")]] RWTexture2D<float> r32float : register(u0);

[numthreads(1, 1, 1)]
void main() {
    r32float[uint2(0, 0)] = 5;
}
