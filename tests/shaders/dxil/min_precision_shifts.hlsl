// Minimum precision may be 16 bits wide, so a shift uses four bits of its count.
//! buffer t1 = 64 18
//! expect u0 = 16 256
RWStructuredBuffer<int> results : register(u0);
StructuredBuffer<int> inputs : register(t1);

[numthreads(1, 1, 1)]
void main() {
    min16int value = min16int(inputs[0]);
    results[0] = value >> inputs[1];
    results[1] = value << 18;
}
