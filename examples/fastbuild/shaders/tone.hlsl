#include "settings.hlsli"

Texture2D<float4> scene;

float4 main(float4 position : SV_Position) : SV_Target {
    float3 colour = scene[uint2(position.xy)].rgb;
    return float4(WHITE * colour / (1 + colour), 1);
}
