// The preview gives each Texture2D a picture, and each input the pixel's place,
// from 0 to 1. The Reflection tab has the bindings that a program would need.
Texture2D<float4> tiles : register(t0);
SamplerState bilinear : register(s1);

cbuffer Water : register(b2) {
    float2 resolution;
    float2 mouse; // The ripples spread from here.
    float time;
    float strength;
};

float4 main(float2 uv : TEXCOORD) : SV_Target {
    float2 aspect = resolution / resolution.y;
    float2 outwards = (uv - mouse / resolution) * aspect;
    float radius = length(outwards);
    float slope = strength * cos(45 * radius - 4 * time) * exp(-2.5 * radius);
    float2 bend = 0.05 * slope * outwards / (radius + 0.02);

    // Water bends blue light a little more than red.
    float3 colour;
    [unroll]
    for (int channel = 0; channel < 3; channel++)
        colour[channel] = tiles.Sample(bilinear, uv * aspect + bend * (1 + 0.15 * channel))[channel];
    return float4(colour + 0.25 * slope, 1);
}
