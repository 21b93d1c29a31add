// Typed buffers and storage images convert formats, and allow compound assignment and atomics.
//! texels t1 rgba8 = byte 0 255 0 255
//! texels u2 r32u = uint 5 6
//! texture u3 2d rg32f 2x1 = float 1 2 3 4
//! expect u2 = uint 8 2
//! expect u3 = float 1 2 4 4
Buffer<float4> colours : register(t1);
RWBuffer<uint> counts : register(u2);
RWTexture2D<float2> image : register(u3);

[numthreads(1, 1, 1)]
void main() {
    InterlockedAdd(counts[0], 3);
    uint size;
    counts.GetDimensions(size);
    counts[1] = size;
    image[uint2(1, 0)] += colours[0].yz;
}
