// Vulkan's OpSRem is undefined for negative operands, so it is not used.
//! spirv: omits OpSRem|OpSMod
//! buffer t1 = -7 7 3 -3
//! expect u0 = -1 1 -1 1 -3
RWStructuredBuffer<int> results : register(u0);
StructuredBuffer<int> inputs : register(t1);

[numthreads(1, 1, 1)]
void main() {
    int4 rests = int2(inputs[0], inputs[1]).xyxy % int2(inputs[2], inputs[3]).xxyy;
    for (int i = 0; i < 4; i++)
        results[i] = rests[i];
    results[4] = inputs[0] % 4;
}
