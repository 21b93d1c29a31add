// NonUniformResourceIndex reaches a resource through an argument, a result, an `out` and a static.
//! spirv: flags -fspv-target-env=vulkan1.2
//! spirv: lists OpCapability SampledImageArrayNonUniformIndexing
//! spirv: lists OpCapability StorageImageArrayNonUniformIndexing
//! spirv: lists OpCapability StorageBufferArrayNonUniformIndexing
//! spirv: lists OpCapability UniformTexelBufferArrayNonUniformIndexing
//! spirv: omits UniformBufferArrayNonUniformIndexing
struct Scale { float by; };
Texture2D<float> textures[2] : register(t0);
RWTexture2D<float> images[2] : register(u2);
StructuredBuffer<float> offsets[2] : register(t4);
Buffer<float> texels[2] : register(t6);
ConstantBuffer<Scale> scales[2] : register(b8);
static uint chosen;

[noinline] float fetch(uint varying, uint same) { return textures[varying][uint2(0, 0)] * scales[same].by; }
[noinline] uint pick(uint i) { return NonUniformResourceIndex(i); }
[noinline] void pick_into(uint i, out uint picked) { picked = NonUniformResourceIndex(i); }
[noinline] float fetch_chosen() { return texels[chosen][0]; }

[numthreads(2, 1, 1)]
void main(uint i : SV_GroupIndex, uint group : SV_GroupID) {
    uint picked;
    pick_into(i, picked);
    chosen = NonUniformResourceIndex(i);
    float sum = fetch(NonUniformResourceIndex(i), group) + offsets[picked][0] + fetch_chosen();
    images[pick(i)][uint2(0, 0)] = sum;
}
