// With four offsets, each lane has its own. Channel c of texel x holds 50 * c + x.
//! texture t1 2d rgba8 4x1 = byte 0 50 100 150  1 51 101 151  2 52 102 152  3 53 103 153
//! sampler s2 nearest repeat
//! tolerance 1e-4
//! expect u0 = float,
#include "../results.hlsli"
Texture2D<float4> image : register(t1);
SamplerState tiled : register(s2);

[numthreads(1, 1, 1)]
void main() {
    // The first and last lanes are on the left of the footprint for every target.
    const float2 at = float2(0.25, 0.5);
    const int2 a = int2(2, 0), b = int2(1, 0), c = int2(3, 0);
    put_all(255 * image.GatherRed(tiled, at, a, b, b, c).xw);   //! 2 3,
    put_all(255 * image.GatherGreen(tiled, at, a, b, b, c).xw); //! 52 53,
    put_all(255 * image.GatherBlue(tiled, at, a, b, b, c).xw);  //! 102 103,
    put_all(255 * image.GatherAlpha(tiled, at, a, b, b, c).xw); //! 152 153,
    put_all(255 * image.Gather(tiled, at, a, b, b, c).xw);      //! 2 3
}
