// A vector packs unless it would straddle 16 bytes, and array elements take 16 bytes each.
//! buffer b1 = 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20
//! expect u0 = 1 4 8 16
RWStructuredBuffer<int> results : register(u0);
cbuffer Settings : register(b1) { int a; int3 b; int3 c; int2 d; int e[2]; };

[numthreads(1, 1, 1)]
void main() {
    results[0] = b.x;
    results[1] = c.x;
    results[2] = d.x;
    results[3] = e[1];
}
