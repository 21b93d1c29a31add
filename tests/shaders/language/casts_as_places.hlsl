// A cast to a shorter array or struct is a place: the first elements or fields.
//! expect u0 = 9 18 3  4 6 1 1
RWStructuredBuffer<uint> results : register(u0);

struct Long { uint a; uint2 b; uint c; };
struct Short { uint a; uint b; void clear() { a = 0; } };

void bump(inout uint pair[2]) { pair[1] += 10; }

[numthreads(1, 1, 1)]
void main() {
    uint three[3] = {1, 2, 3}, two[2] = {7, 8};
    (uint[2])three = two;
    bump((uint[2])three);
    ((uint[2])three)[0] = 9;
    for (uint i = 0; i < 3; i++)
        results[i] = three[i];

    Long whole = (Long)1;
    Short start = {4, 5};
    (Short)whole = start;
    ((Short)whole).b += 1;
    ((Short)whole).clear(); // but a method gets a copy
    for (uint j = 0; j < 4; j++)
        results[3 + j] = ((uint4)whole)[j];
}
