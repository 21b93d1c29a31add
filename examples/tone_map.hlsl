// Brings a high-dynamic-range image into the display's range, keeping each pixel's hue.
Texture2D<float3> scene : register(t0);
SamplerState bilinear : register(s1);

cbuffer Camera : register(b2) {
    float exposure;
    float white_point;
};

float luminance(float3 colour) {
    return dot(colour, float3(0.2126, 0.7152, 0.0722));
}

float4 main(float2 uv : TEXCOORD) : SV_Target {
    float3 colour = scene.Sample(bilinear, uv) * exp2(exposure);
    float brightness = luminance(colour);
    float scale = (1 + brightness / (white_point * white_point)) / (1 + brightness);
    return float4(saturate(colour * scale), 1);
}
