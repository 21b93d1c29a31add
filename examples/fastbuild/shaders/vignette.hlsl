#include "settings.hlsli"

float4 main(float2 uv : TEXCOORD) : SV_Target {
    return WHITE * saturate(1 - dot(uv - 0.5, uv - 0.5));
}
