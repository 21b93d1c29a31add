// A raw buffer's atomic is signed if its literal is negative.
//! buffer u0 = 5 -5 -5
//! expect u0 = -1 -2 1
RWByteAddressBuffer words : register(u0);

[numthreads(1, 1, 1)]
void main() {
    words.InterlockedMin(0, -1);
    words.InterlockedMax(4, -2);
    words.InterlockedMin(8, 1);
}
