// Bit-fields share a word from its low end, and a signed one extends its sign.
//! buffer u0 = uint 0x000001e5 0
//! expect u0 = uint 0x000001e1 0x00002c00
struct Packed { uint low : 4; uint middle : 4; uint high : 8; };
struct Signed { int value : 4; };
RWStructuredBuffer<Packed> results : register(u0);

[numthreads(1, 1, 1)]
void main() {
    Signed small;
    small.value = results[0].middle;
    results[0].low += 12;
    results[1].high = 46 + small.value;
}
