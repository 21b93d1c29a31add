// -fspv-flatten-resource-arrays gives each element a binding, whether or not it is used.
//! flags -fspv-flatten-resource-arrays
//! buffer t0 = 5
//! buffer t2 = 7
//! expect u3 = 7 5
StructuredBuffer<uint> inputs[3];
RWStructuredBuffer<uint> results;

[numthreads(1, 1, 1)]
void main() {
    results[0] = inputs[2][0];
    results[1] = inputs[0][0];
}
