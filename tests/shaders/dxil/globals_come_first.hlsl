// The loose uniforms take the first free register, wherever they are declared.
//! compile ps_6_0
//! lists \$Globals +cbuffer +NA +NA +CB0 +cb1
//! lists Early +cbuffer +NA +NA +CB1 +cb2
cbuffer Early { float4 tint; }
cbuffer Fixed : register(b0) { float4 glow; }
float brightness;

float4 main() : SV_Target {
    return tint * brightness + glow;
}
