// Edit anything: it is compiled as you type.
// The preview fills in time, frame, resolution and mouse by
// their names, and gives any other float a slider.
cbuffer Scene : register(b0) {
    float2 resolution;
    float time;
    float dusk;
};

float3 sky(float2 p) {
    float2 sun = float2(0.35, lerp(0.4, 0.02, dusk));
    float3 high = lerp(float3(0.3, 0.55, 0.8), float3(0.2, 0.08, 0.3), dusk);
    float3 colour = lerp(float3(1, 0.6, 0.3), high, saturate(p.y * 2));
    float away = distance(p, sun);
    colour += float3(1, 0.6, 0.25) * 0.6 * exp(-5 * away);
    return lerp(colour, float3(1, 0.96, 0.8), smoothstep(0.084, 0.08, away));
}

// The height of a dune's crest.
float crest(float x, float layer) {
    x = x * (4 - 0.45 * layer) + 2.4 * layer + time * 0.04 * (1 + layer);
    float wave = sin(x + 0.6 * sin(x)) + 0.3 * sin(2.3 * x + layer);
    return 0.06 - 0.1 * layer + wave * (0.025 + 0.01 * layer);
}

float4 main(float4 pixel : SV_Position) : SV_Target {
    float2 p = (pixel.xy - resolution / 2) / resolution.y * float2(1, -1);
    float3 colour = sky(p);

    for (int layer = 0; layer < 5; layer++) {
        float depth = crest(p.x, layer) - p.y;
        float3 far = float3(0.9, 0.48, 0.28), near = float3(0.22, 0.08, 0.07);
        float3 sand = lerp(far, near, layer / 4.0) * (1.25 - 0.5 * dusk);
        sand += float3(0.25, 0.13, 0.04) * exp(-18 * abs(depth));
        colour = lerp(colour, sand, saturate(depth * resolution.y));
    }
    return float4(colour, 1);
}
