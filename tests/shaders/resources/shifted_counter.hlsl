// -fvk-auto-shift-bindings moves a buffer that has no register, but not its counter.
//! flags -fvk-auto-shift-bindings -fvk-u-shift 20 0
//! buffer u0 = 5
//! expect u20 = 5
//! expect u0 = 6
RWStructuredBuffer<uint> results;

[numthreads(1, 1, 1)]
void main() {
    results[0] = results.IncrementCounter();
}
