// An empty struct in a cbuffer takes no room. For Vulkan it still starts a register.
//! buffer b1 = 0 1 2 3 4 5 6 7
//! spirv: expect u0 = 4
//! dxil: expect u0 = 1
RWStructuredBuffer<uint> results : register(u0);
struct Nothing {};
cbuffer Constants : register(b1) {
    uint before;
    Nothing nothing;
    uint after;
}

[numthreads(1, 1, 1)]
void main() {
    results[0] = after;
}
