// Counting and finding bits, and reinterpreting them.
//! buffer t1 = 0x68 0 -16
//! expect u0 = 3 3 6 -1 3 0x16000000 0x42d00000 0x5680 104
RWStructuredBuffer<int> results : register(u0);
StructuredBuffer<int> inputs : register(t1);

[numthreads(1, 1, 1)]
void main() {
    uint x = inputs[0];
    results[0] = countbits(x);
    results[1] = firstbitlow(x);
    results[2] = firstbithigh(x);
    results[3] = firstbithigh(inputs[1]);
    results[4] = firstbithigh(inputs[2]);
    results[5] = reversebits(x);
    results[6] = asint(float(x));
    results[7] = f32tof16(float(x));
    results[8] = int(f16tof32(inputs[1] + 0x5680));
}
