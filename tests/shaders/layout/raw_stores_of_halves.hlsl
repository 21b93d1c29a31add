// A 16-bit store to a raw buffer changes its own bytes, whether or not it starts a word.
//! flags -enable-16bit-types
//! buffer t1 = 10 20
//! buffer u0 = uint16 9*16
//! expect u0 = uint16 1 2 3 9  9 4 5 6  7 9 8 1  2 9 9 3
RWByteAddressBuffer bytes : register(u0);
StructuredBuffer<uint> offsets : register(t1);

[numthreads(1, 1, 1)]
void main() {
    bytes.Store(0, uint16_t3(1, 2, 3));
    bytes.Store(offsets[0], uint16_t4(4, 5, 6, 7));
    bytes.Store(offsets[1], uint16_t3(8, 1, 2));
    bytes.Store(30, uint16_t(3));
}
