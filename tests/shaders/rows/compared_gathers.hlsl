// A lane is 1 where the reference is less than its texel.
//! texture t1 2d d32f 2x2 = float 0.1 0.3 0.5 0.7
//! sampler s2 nearest repeat less
//! expect u0 = float,
#include "../results.hlsli"
Texture2D<float> depths : register(t1);
SamplerComparisonState less : register(s2);

[numthreads(1, 1, 1)]
void main() {
    put_all(depths.GatherCmp(less, 0.5, 0.4));                //! 1 1 0 0,
    put_all(depths.GatherCmpRed(less, 0.5, 0.6, int2(1, 0))); //! 1 0 0 0
}
