// Atomics on floats compare bits, so the two zeroes differ.
//! buffer u1 = float 1.5 0 1.5
//! buffer u2 = float 1.5 1.5 0 1.5
//! expect u1 = float 2.5 0 3.5
//! expect u2 = float 4.5 5.5 0 6.5
//! expect u0 = float 1.5 1.5 1.5
RWStructuredBuffer<float> results : register(u0);
RWStructuredBuffer<float> floats : register(u1);
RWByteAddressBuffer raw : register(u2);

[numthreads(1, 1, 1)]
void main() {
    InterlockedCompareStoreFloatBitwise(floats[0], 1.5f, 2.5f);
    InterlockedCompareStoreFloatBitwise(floats[1], -0.0f, 9.0f);
    InterlockedCompareExchangeFloatBitwise(floats[2], 1.5f, 3.5f, results[0]);
    raw.InterlockedExchangeFloat(0, 4.5, results[1]);
    raw.InterlockedCompareStoreFloatBitwise(4, 1.5, 5.5);
    raw.InterlockedCompareStoreFloatBitwise(8, -0.0f, 9);
    raw.InterlockedCompareExchangeFloatBitwise(12, 1.5, 6.5, results[2]);
}
