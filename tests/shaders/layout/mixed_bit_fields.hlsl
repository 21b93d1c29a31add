// Vulkan keeps signed bit-fields and enums apart from unsigned ones. sizeof follows C all the same.
//! buffer t1 = uint 0x21 0x1
//! spirv: expect u0 = 1 1 4
//! dxil: expect u0 = 1 2 4
#define RESULT uint
#include "../results.hlsli"
enum Mode : uint { OFF, LOW, HIGH };
struct Packed { uint count : 4; Mode mode : 3; };
StructuredBuffer<Packed> inputs : register(t1);

[numthreads(1, 1, 1)]
void main() {
    put(inputs[0].count);
    put(inputs[0].mode);
    put(sizeof(Packed));
}
