// Beside a struct of resources an array reserves a binding for each element, but its counters one.
//! compile ps_6_0 main
//! spirv: lists OpDecorate %last Binding 5
struct Material { Texture2D albedo; };
ConsumeStructuredBuffer<uint> queues[3];
Material material;
Texture2D last;

float4 main() : SV_Target {
    return queues[1].Consume() + material.albedo.Load(0) + last.Load(0);
}
