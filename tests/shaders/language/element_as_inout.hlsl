// A buffer's element is passed by reference for Vulkan, and copied for Direct3D.
//! spirv: expect u0 = 9 9
//! dxil: expect u0 = 9 1
RWStructuredBuffer<uint> results : register(u0);

uint set_and_read(inout uint value) { value = 9; return results[0]; }

[numthreads(1, 1, 1)]
void main() {
    results[0] = 1;
    results[1] = set_and_read(results[0]);
}
