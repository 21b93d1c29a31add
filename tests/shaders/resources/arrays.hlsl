// Each thread takes its own element of an unbounded array, in another space.
//! flags -fspv-target-env=vulkan1.2
//! buffer t0:1 = 10
//! buffer t0:1 = 20
//! buffer t0:1 = 30
//! expect u0 = 30 20 10
RWStructuredBuffer<int> results : register(u0);
StructuredBuffer<int> tables[] : register(t0, space1);

[numthreads(3, 1, 1)]
void main(uint id : SV_DispatchThreadID) {
    results[id] = tables[NonUniformResourceIndex(2 - id)][0];
}
