// Each group of threads averages its tile of a picture, by adding halves in
// shared memory, and draws a dot of that colour.
Texture2D<float4> picture : register(t0);
SamplerState bilinear : register(s1);
RWTexture2D<float4> image : register(u2);

cbuffer Scene : register(b3) {
    float2 resolution;
    float time;
    float divide; // To the left of this is the picture itself.
};

static const uint SIDE = 8;
groupshared float3 sums[SIDE * SIDE];

[numthreads(SIDE, SIDE, 1)]
void main(uint2 pixel : SV_DispatchThreadID, uint2 in_tile : SV_GroupThreadID,
          uint index : SV_GroupIndex) {
    float2 uv = 0.6 * pixel / resolution.y + 0.02 * time;
    float3 own = picture.SampleLevel(bilinear, uv, 0).rgb;
    sums[index] = own;
    GroupMemoryBarrierWithGroupSync();

    [unroll]
    for (uint count = SIDE * SIDE / 2; count > 0; count /= 2) {
        if (index < count)
            sums[index] += sums[index + count];
        GroupMemoryBarrierWithGroupSync();
    }

    float3 average = sums[0] / (SIDE * SIDE);
    float radius = SIDE * 0.6 * sqrt(dot(average, float3(0.3, 0.6, 0.1)));
    float cover = saturate(radius - distance(in_tile + 0.5, SIDE / 2.0) + 0.5);
    bool is_plain = pixel.x < divide * resolution.x;
    if (all(pixel < resolution))
        image[pixel] = float4(is_plain ? own : 1.2 * average * cover, 1);
}
