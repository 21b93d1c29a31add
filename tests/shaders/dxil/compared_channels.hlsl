// Direct3D compares any channel. Texel x has 1 in channel x, and 0 in the others.
//! texture t1 2d rgba8 4x1 = byte 255 0 0 0  0 255 0 0  0 0 255 0  0 0 0 255
//! sampler s2 nearest repeat less
//! expect u0 = float,
#include "../results.hlsli"
Texture2D<float4> image : register(t1);
SamplerComparisonState less : register(s2);

[numthreads(1, 1, 1)]
void main() {
    const float2 at = float2(0.25, 0.5);
    const int2 a = int2(0, 0), b = int2(1, 0), c = int2(2, 0), d = int2(3, 0);
    put_all(image.GatherCmpGreen(less, at, 0.5));             //! 0 1 1 0,
    put_all(image.GatherCmpBlue(less, at, 0.5, c));           //! 1 0 0 1,
    put_all(image.GatherCmpAlpha(less, at, 0.5, c));          //! 0 1 1 0,
    // The lanes take the texels 0, 1, 2 and 3.
    put_all(image.GatherCmp(less, at, 0.5, a, a, b, d));      //! 1 0 0 0,
    put_all(image.GatherCmpRed(less, at, 0.5, a, a, b, d));   //! 1 0 0 0,
    put_all(image.GatherCmpGreen(less, at, 0.5, a, a, b, d)); //! 0 1 0 0,
    put_all(image.GatherCmpBlue(less, at, 0.5, a, a, b, d));  //! 0 0 1 0,
    put_all(image.GatherCmpAlpha(less, at, 0.5, a, a, b, d)); //! 0 0 0 1
}
