// An opcode has 16 bits, and more would spill into the instruction's length.
typedef vk::SpirvOpaqueType<65556> Odd;
[[vk::ext_instruction(1)]] Odd make();
[[vk::ext_instruction(83)]] int use(Odd odd);
RWStructuredBuffer<int> results;

[numthreads(1, 1, 1)]
void main() {
    results[0] = use(make()); //! error: too large for an opcode
}
