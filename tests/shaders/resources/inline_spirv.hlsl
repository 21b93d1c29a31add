// An instruction that the source names by its opcode: a bit-field extract.
//! buffer t1 = 0xabcd
//! expect u0 = 0xbc
RWStructuredBuffer<uint> results : register(u0);
StructuredBuffer<uint> inputs : register(t1);
[[vk::ext_instruction(203)]] uint extract(uint base, uint offset, uint count);

[numthreads(1, 1, 1)]
void main() {
    results[0] = extract(inputs[0], 4, 8);
}
