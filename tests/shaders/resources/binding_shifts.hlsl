// Shifts move each kind of register, and vk::binding is left alone.
//! flags -fvk-t-shift 10 0 -fvk-b-shift 20 0
//! buffer t11 = 1
//! buffer b21 = 20
//! buffer t5:2 = 300
//! expect u0 = 321
RWStructuredBuffer<int> results : register(u0);
StructuredBuffer<int> inputs : register(t1);
cbuffer Settings : register(b1) { int setting; };
[[vk::binding(5, 2)]] StructuredBuffer<int> fixed : register(t7);

[numthreads(1, 1, 1)]
void main() {
    results[0] = inputs[0] + setting + fixed[0];
}
