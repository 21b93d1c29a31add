// An element of a flattened array of resources may be picked while the shader runs.
//! spirv: flags -fspv-flatten-resource-arrays
//! spirv: buffer t2 = 10 11
//! spirv: buffer t3 = 20 21
//! spirv: buffer t4 = 30 31
//! spirv: expect u0 = 20 _ 31
//! spirv: expect u1 = _ 31
StructuredBuffer<int> sources[3] : register(t2);
RWStructuredBuffer<int> results[2] : register(u0);

[numthreads(3, 1, 1)]
void main(uint i : SV_GroupIndex) {
    results[NonUniformResourceIndex(i % 2)][i] = sources[NonUniformResourceIndex(min(i + 1, 2))][i != 0];
}
