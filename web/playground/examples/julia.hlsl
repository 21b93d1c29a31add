// A compute shader gets a thread for each pixel, and the preview shows the
// first RWTexture2D that it writes.
RWTexture2D<float4> image : register(u0);

cbuffer Scene : register(b1) {
    float time;
    float shape;
};

static const uint MAX_STEPS = 128;

float2 squared(float2 z) {
    return float2(z.x * z.x - z.y * z.y, 2 * z.x * z.y);
}

[numthreads(8, 8, 1)]
void main(uint2 pixel : SV_DispatchThreadID) {
    uint2 size;
    image.GetDimensions(size.x, size.y);
    if (any(pixel >= size))
        return;

    float angle = 1.94 + 2 * shape + 0.05 * sin(0.3 * time);
    float2 c = 0.7885 * float2(cos(angle), sin(angle));
    float2 z = 2 * (pixel - size / 2.0) / size.y;
    uint steps = 0;
    for (; steps < MAX_STEPS && dot(z, z) < 256; steps++)
        z = squared(z) + c;

    // How far z overshot hides the bands between whole steps.
    float escape = steps == MAX_STEPS ? 0 : steps + 3 - log2(log2(dot(z, z)));
    float heat = saturate(escape / 70);
    image[pixel] = float4(pow(heat, float3(0.6, 1.2, 2.4)) * 1.2 + float3(0, 0.01, 0.07), 1);
}
