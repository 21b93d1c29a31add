// Atomics on a raw buffer are unsigned or signed as their value is.
//! buffer u0 = 5 5 5 5
//! expect u0 = -1 5 8 5
RWByteAddressBuffer words : register(u0);

[numthreads(1, 1, 1)]
void main() {
    uint before;
    words.InterlockedMax(0, 0xffffffffu);
    words.InterlockedMax(4, int(-1));
    words.InterlockedExchange(8, 8, before);
    words.Store(12, before);
}
