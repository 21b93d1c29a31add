// Lanes 0, 1 and 3 have one key. The last of them combines the 6 and 3 of the others.
//! flags -fspv-target-env=vulkan1.1
//! spirv: lists OpGroupNonUniformPartition(NV|EXT)
//! spirv: lists OpGroupNonUniformIAdd .* PartitionedExclusiveScan
//! spirv: lists OpGroupNonUniformIMul .* PartitionedExclusiveScan
//! spirv: lists OpGroupNonUniformBitwiseAnd .* PartitionedExclusiveScan
//! spirv: lists OpGroupNonUniformBitwiseOr .* PartitionedExclusiveScan
//! spirv: lists OpGroupNonUniformBitwiseXor .* PartitionedExclusiveScan
//! buffer t1 = 6 3 100 9
//! dxil: expect u0 = 11 9 18 2 7 5 1
RWStructuredBuffer<uint> results : register(u0);
StructuredBuffer<uint> inputs : register(t1);

[numthreads(4, 1, 1)]
void main(uint id : SV_GroupIndex) {
    uint x = inputs[id];
    uint4 mask = WaveMatch(x % 3);
    uint found[] = {mask.x,
                    WaveMultiPrefixSum(x, mask),
                    WaveMultiPrefixProduct(x, mask),
                    WaveMultiPrefixBitAnd(x, mask),
                    WaveMultiPrefixBitOr(x, mask),
                    WaveMultiPrefixBitXor(x, mask),
                    WaveMultiPrefixCountBits(x > 5, mask)};
    for (int i = 0; i < 7 && id == 3; i++)
        results[i] = found[i];
}
