// 16-bit values wrap and round at 16 bits, and take two bytes in a buffer.
//! flags -enable-16bit-types
//! buffer u0 = uint16 65535 int16 -8 half 2048 1.5
//! expect u0 = uint16 1 int16 -4 half 2048 2.25
struct Narrow { uint16_t wraps; int16_t shifts; half2 rounds; };
RWStructuredBuffer<Narrow> results : register(u0);

[numthreads(1, 1, 1)]
void main() {
    results[0].wraps += 2;
    results[0].shifts >>= 1;
    results[0].rounds += half2(0.5, 0.75);
}
