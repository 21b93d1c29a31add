// A bit-field without a name is padding, and one of no width ends its word.
//! buffer t1 = uint 0x1A5 9
//! expect u0 = 5 3 9 8 7
RWStructuredBuffer<uint> results : register(u0);

struct Packed {
    uint low : 4;
    uint : 3;
    uint high : 2;
    uint : 0;
    uint next : 4;
};
StructuredBuffer<Packed> inputs : register(t1);

[numthreads(1, 1, 1)]
void main() {
    results[0] = inputs[0].low;
    results[1] = inputs[0].high;
    results[2] = inputs[0].next;
    results[3] = sizeof(Packed);

    struct Split { uint low : 4; uint : 0; uint next : 4; };
    Split split = {1, 2, 7}; // as in dxc, a list may give the one of no width a value
    results[4] = split.next;
}
