// Each pixel takes the colour of the nearest seed.
// In the flags above, change METRIC to Diamond or Square.
cbuffer Scene : register(b0) {
    float2 resolution;
    float time;
    float zoom;
};

struct Round {
    static float measure(float2 v) { return length(v); }
};

struct Diamond {
    static float measure(float2 v) { return abs(v.x) + abs(v.y); }
};

struct Square {
    static float measure(float2 v) { return max(abs(v.x), abs(v.y)); }
};

float2 random(int2 cell) {
    uint2 bits = uint2(cell) * uint2(1597334673u, 3812015801u);
    bits = (bits.x ^ bits.y) * uint2(1597334673u, 3812015801u);
    return (bits >> 8) / 16777216.0;
}

template <typename Metric>
float3 shade(float2 p) {
    float nearest = 9, second = 9, hue = 0;
    for (int i = 0; i < 9; i++) {
        int2 cell = int2(floor(p)) + int2(i % 3, i / 3) - 1;
        float2 chance = random(cell);
        float2 seed = cell + 0.5 + 0.35 * sin(0.7 * time + 6.283 * chance);
        float gap = Metric::measure(seed - p);
        second = min(second, max(gap, nearest));
        hue = gap < nearest ? chance.x : hue;
        nearest = min(nearest, gap);
    }
    float3 colour = 0.55 + 0.4 * cos(3.5 * hue + float3(0, 0.8, 1.6));
    return colour * (1.1 - 0.45 * nearest) * smoothstep(0.01, 0.06, second - nearest);
}

float4 main(float4 pixel : SV_Position) : SV_Target {
    float2 p = (pixel.xy - resolution / 2) / resolution.y;
    return float4(shade<METRIC>(p * lerp(10, 2, zoom)), 1);
}
