// `unorm` does not say how many bits a channel has, so the format that it gets is announced.
//! flags -Wwgsl-layout
RWTexture2D<unorm float4> colours; //! warning: 'colours' has no format, so it is given rgba32float
[[vk::image_format("rgba8")]] RWTexture2D<unorm float4> known;

[numthreads(1, 1, 1)]
void main() {
    colours[uint2(0, 0)] = known[uint2(0, 0)];
}
