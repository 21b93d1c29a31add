// With four offsets that are not constants, each lane comes from the same lane of its own gather.
//! texture t1 2d r32f 2x2 = float 1 2 3 4
//! sampler s2 nearest repeat
//! buffer t3 = 0 0  1 0  0 1  0 0
//! expect u0 = float 3 3 4 1
RWStructuredBuffer<float4> results : register(u0);
Texture2D<float> image : register(t1);
SamplerState tiled : register(s2);
StructuredBuffer<int2> offsets : register(t3);

[numthreads(1, 1, 1)]
void main() {
    results[0] = image.GatherRed(tiled, 0.5, offsets[0], offsets[1], offsets[2], offsets[3]);
}
