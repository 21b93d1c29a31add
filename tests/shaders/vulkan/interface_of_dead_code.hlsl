// Code that computes nothing still shapes the interface, where it does in dxc.
//! compile ps_6_0
//! spirv: lists PixelInterlockOrderedEXT
//! spirv: lists OpDecorate %factors Binding 2
//! spirv: omits Flat
RasterizerOrderedBuffer<float> ordered : register(u1);
Buffer<float> factors : register(t2);

float main(float base : BASE, inout uint coverage : SV_Coverage) : SV_Target {
    float unused = ordered[0];
    coverage &= 3;
    return mad(factors[0], 0, base);
}
