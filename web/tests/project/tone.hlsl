#include "colour.hlsli"

float4 main() : SV_Target {
    return float4(COLOUR, 1);
}
