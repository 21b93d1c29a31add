// Registers go to the loose uniforms first, wherever they are declared; then to plain resources,
// to those in structs and to those in cbuffers. Only plain ones take the default space.
//! compile ps_6_0
//! flags -auto-binding-space 2
//! lists \$Globals +cbuffer +NA +NA +CB0 +cb1 +1
//! lists Early +cbuffer +NA +NA +CB1 +cb0,space2
//! lists plain +texture +f32 +buf +T0 +t0,space2
//! lists holder.member +texture +f32 +buf +T1 +t0 +1
//! lists inside +texture +f32 +buf +T2 +t1 +1
cbuffer Early { float tint; Buffer<float> inside; }
cbuffer Fixed : register(b0, space0) { float glow; }
struct Holder { Buffer<float> member; };
Holder holder;
Buffer<float> plain;
float brightness;

float4 main() : SV_Target {
    return tint * brightness + glow + inside[0] + holder.member[0] + plain[0];
}
