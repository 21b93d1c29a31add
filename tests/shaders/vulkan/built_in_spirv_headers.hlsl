// <vk/spirv.h> and <vk/opcode_selector.h>.
//! buffer t1 = -7 2
//! expect u0 = -3 2147483644 7 -5 -9 -14 -7 0 -1 2 11
#include <vk/opcode_selector.h>
RWStructuredBuffer<int> results : register(u0);
StructuredBuffer<int> inputs : register(t1);
groupshared int cell;

[[vk::ext_instruction(61)]] int load(vk::WorkgroupSpirvPointer<int> pointer);

[numthreads(1, 1, 1)]
void main() {
    using namespace vk::util;
    int a = inputs[0], b = inputs[1];
    results[0] = ArithmeticSelector<int>::Div(a, b);
    results[1] = ArithmeticSelector<uint>::Div(uint(a), uint(b));
    results[2] = ArithmeticSelector<float>::Negate(float(a));
    results[3] = ArithmeticSelector<int>::Add(a, b);
    results[4] = ArithmeticSelector<float>::Sub(float(a), float(b));
    results[5] = ArithmeticSelector<int>::Mul(a, b);
    results[6] = ConversionSelector<int, float>::Convert<float>(a);
    results[7] = int(ConversionSelector<uint, int64_t>::Convert<int64_t2>(uint2(a, b)).x >> 32);
    results[8] = int(ConversionSelector<int, uint64_t>::Convert<uint64_t>(a) >> 32);
    results[9] = ConversionSelector<float, uint>::Convert<uint>(b + 0.5f);
    cell = 11;
    results[10] = load(vk::GetGroupSharedAddress(cell));
}
