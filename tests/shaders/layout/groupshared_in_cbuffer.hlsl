// As in dxc, a groupshared variable that is declared in a cbuffer takes room there.
//! buffer b1 = 1 2 3
//! expect u0 = 1 9 3
RWStructuredBuffer<uint> results : register(u0);

cbuffer Constants : register(b1) {
    uint before;
    groupshared uint between;
    uint after;
};

[numthreads(1, 1, 1)]
void main() {
    between = 9;
    results[0] = before;
    results[1] = between;
    results[2] = after;
}
