// As in dxc, a cbuffer's matrix of bools takes whole registers.
//! buffer b1 = 0 0 _ _  0 1 _ _  7
//! expect u0 = 1 7
RWStructuredBuffer<int> results : register(u0);
cbuffer Constants : register(b1) {
    bool2x2 flags;
    int after;
}

[numthreads(1, 1, 1)]
void main() {
    results[0] = flags._22;
    results[1] = after;
}
