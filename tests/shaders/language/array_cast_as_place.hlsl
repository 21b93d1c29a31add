// A cast to a shorter array is a place: the first elements.
//! expect u0 = 9 18 3
RWStructuredBuffer<uint> results : register(u0);

void bump(inout uint pair[2]) { pair[1] += 10; }

[numthreads(1, 1, 1)]
void main() {
    uint three[3] = {1, 2, 3}, two[2] = {7, 8};
    (uint[2])three = two;
    bump((uint[2])three);
    ((uint[2])three)[0] = 9;
    for (uint i = 0; i < 3; i++)
        results[i] = three[i];
}
