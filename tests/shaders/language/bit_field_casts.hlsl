// A cast packs and unpacks bit-fields a word at a time, while a list gives each its own value.
//! buffer t1 = 0x4321
//! expect u0 = 1 2 67 0x4325 33 49 2 0x4321 2 0x21 8 2 1 1
RWStructuredBuffer<uint> results : register(u0);
StructuredBuffer<uint> inputs : register(t1);

struct Packed { uint low : 4; uint middle : 4; uint high : 24; };
struct Halves { uint low : 2; uint high : 30; };
struct Nest { Packed packed[2]; uint plain; };
static const Packed FROM_WORD = (Packed)0x21;
static const Packed FROM_LIST = {1, 3, 0};

// With no type of its own and no negative value, an enum is not sign-extended.
enum Kind { NONE, ONE, TWO };
enum Signed : int { ZERO };
struct Tagged { Kind kind : 2; Signed other : 2; };

[numthreads(1, 1, 1)]
void main() {
    Packed packed = (Packed)inputs[0];
    results[0] = packed.low;
    results[1] = packed.middle;
    results[2] = packed.high;
    packed.low = 5;
    results[3] = (uint)packed;
    results[4] = (uint)FROM_WORD;
    results[5] = (uint)FROM_LIST;

    Nest nest = (Nest)inputs[0];
    results[6] = nest.packed[1].middle;
    results[7] = nest.plain;
    nest = (Nest)uint3(0, 0x21, 0);
    results[8] = nest.packed[1].middle;
    results[9] = ((uint3)nest).y;
    results[10] = ((Halves)FROM_WORD).high;

    Tagged tagged = {(Kind)(inputs[0] & 1) + ONE == TWO ? TWO : NONE, (Signed)2};
    results[11] = tagged.kind;
    results[12] = tagged.kind == TWO;
    results[13] = tagged.other < 0;
}
