// Each channel of the texel (x, y) holds 50 * channel + 10 * y + x. A gather's lanes go
// anticlockwise from the bottom left.
//! texture t1 2d rgba8 3x2 = byte 0 50 100 150  1 51 101 151  2 52 102 152,
//!                                10 60 110 160  11 61 111 161  12 62 112 162
//! sampler s2 nearest repeat
//! tolerance 1e-4
//! expect u0 = float,
#include "../results.hlsli"
Texture2D<float4> image : register(t1);
SamplerState tiled : register(s2);

[numthreads(1, 1, 1)]
void main() {
    const float2 at = float2(1.0 / 3, 0.5);
    const int2 right = int2(1, 0);
    put_all(255 * image.Gather(tiled, at));                  //! 10 11 1 0,
    put_all(255 * image.Gather(tiled, at, right));           //! 11 12 2 1,
    put_all(255 * image.GatherGreen(tiled, at));             //! 60 61 51 50,
    put_all(255 * image.GatherBlue(tiled, at, right));       //! 111 112 102 101,
    put_all(255 * image.GatherAlpha(tiled, at));             //! 160 161 151 150
}
