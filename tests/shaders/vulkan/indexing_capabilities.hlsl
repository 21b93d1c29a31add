// Cube arrays, and each kind of descriptor that a variable picks, have their capabilities.
//! spirv: flags -fspv-target-env=vulkan1.2
//! spirv: lists OpCapability SampledCubeArray
//! spirv: lists OpCapability SampledImageArrayDynamicIndexing
//! spirv: lists OpCapability UniformBufferArrayDynamicIndexing
//! spirv: lists OpCapability StorageBufferArrayDynamicIndexing
//! spirv: lists OpCapability UniformTexelBufferArrayDynamicIndexing
//! spirv: lists OpCapability StorageTexelBufferArrayDynamicIndexing
//! spirv: omits StorageImageArrayDynamicIndexing|NonUniform
struct Scale { float by; };
TextureCubeArray<float> skies[2] : register(t0);
SamplerState nearest : register(s2);
ConstantBuffer<Scale> scales[2] : register(b3);
StructuredBuffer<float> offsets[2] : register(t5);
Buffer<float> texels[2] : register(t7);
RWBuffer<float> results[2] : register(u9);
RWTexture2D<float> images[2] : register(u11);

[numthreads(1, 1, 1)]
void main(uint i : SV_GroupID) {
    results[i][0] = skies[i].SampleLevel(nearest, 1, 0) * scales[i].by + offsets[i][0] + texels[i][0];
    images[1][uint2(i, 0)] = 1;
}
