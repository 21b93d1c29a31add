// packoffset places members in any order.
// dxc's SPIR-V refuses members that are out of order.
//! buffer b1 = 0 1 2 3 4 5 6 7
//! expect u0 = 7 1
RWStructuredBuffer<int> results : register(u0);
cbuffer Settings : register(b1) { int2 late : packoffset(c1.z); int early : packoffset(c0.y); };

[numthreads(1, 1, 1)]
void main() {
    results[0] = late.y;
    results[1] = early;
}
