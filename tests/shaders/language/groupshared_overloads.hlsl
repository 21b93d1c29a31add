// In HLSL 202x a groupshared parameter is a reference, and only groupshared arguments choose it.
//! flags -HV 202x
//! expect u0 = 1 2 3
RWStructuredBuffer<uint> results : register(u0);
groupshared uint common[2];

uint set(groupshared uint values[2]) { values[0] = 1; return common[0]; }
uint set(uint values[2]) { return 2; }
uint only(groupshared uint values[2]) { values[1] = 3; return common[1]; }

[numthreads(1, 1, 1)]
void main() {
    uint local[2] = {0, 0};
    results[0] = only(common) - 2;
    results[1] = set(local);
    results[2] = common[1];
}
