// The mantissa keeps its sign on Vulkan.
//! buffer t1 = float -12 0 0.25
//! spirv: expect u0 = float -0.75 0 0.5 4 0 -1
//! dxil: expect u0 = float 0.75 0 0.5 4 0 -1
RWStructuredBuffer<float> results : register(u0);
StructuredBuffer<float> inputs : register(t1);

[numthreads(3, 1, 1)]
void main(uint i : SV_GroupIndex) {
    results[i] = frexp(inputs[i], results[3 + i]);
}
