// The resource heap is an array at the first free binding.
//! flags -fspv-target-env=vulkan1.2
//! texture t1 2d r32i 1x1 = 4
//! texture t1 2d r32i 1x1 = 9
//! expect u0 = 4 9
RWStructuredBuffer<int> results : register(u0);

[numthreads(2, 1, 1)]
void main(uint id : SV_DispatchThreadID) {
    Texture2D<int> image = ResourceDescriptorHeap[NonUniformResourceIndex(id)];
    results[id] = image[uint2(0, 0)];
}
