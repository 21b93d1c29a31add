// A flag that a loop never changes, and a loop that never runs, keep no resource alive.
//! omits spare
//! spirv: omits spare
//! buffer t1 = 3 9 4 7
//! buffer t2 = 0
//! expect u0 = 4 1 12
RWStructuredBuffer<uint> results : register(u0);
StructuredBuffer<uint> inputs : register(t1);
StructuredBuffer<uint> spare : register(t2);

[numthreads(1, 1, 1)]
void main() {
    uint least = 100, late = 0, later = 0, sum = 0;
    bool is_packed = false;
    for (uint i = 1; i <= inputs[0]; i++) {
        if (inputs[i] < least) {
            least = inputs[i];
            is_packed = false;
        }
        if (is_packed)
            is_packed = spare[i] != 0;
        // These look constant for two rounds.
        sum += 12 * later;
        later = late;
        late = 1;
    }
    [loop] for (int j = 0; j < 0; j++)
        sum += spare[j];
    results[0] = is_packed ? spare[0] : least;
    results[1] = later;
    results[2] = sum;
}
