// A shift takes its count's low bits, except that dxc clamps the count in a constant's initialiser.
//! buffer t1 = 1
//! expect u0 = uint 0x7FFFFFFF 1 0x80000000 2 0x80000000 0x80000000 0x80000000  2 2 3 2 0x80000000
RWStructuredBuffer<uint> results : register(u0);
StructuredBuffer<uint> inputs : register(t1);
static const uint count = 40, mask = (1u << 32) - 1, top = 0x80000000u >> 33, named = 3u << count;
static const int backwards = int(4) << -1;
static const uint2 pair = uint2(1u << 33, 1), lanes = uint2(1, 1) << 33;
static uint variable = 1u << 33;
enum { HIGHEST = 1u << 33 };

[numthreads(1, 1, 1)]
void main() {
    const uint local = 1u << 33, mixed = inputs[0] + (1u << 33);
    uint values[] = {mask, top, named, backwards, pair.x, HIGHEST, local, lanes.x};
    for (int i = 0; i < 8; i++)
        results[i] = values[i];
    results[8] = 1u << 33;
    results[9] = mixed;
    results[10] = inputs[0] << 33;
    results[11] = variable;
}
