// The pragma orders a structured buffer's matrices for Vulkan alone, and a struct's on both targets.
//! buffer t1 = float 1 2 3 4
//! buffer t2 = float 1 2 3 4
//! buffer t3 = float 1 2 3 4
//! buffer t4 = float 1 2 3 4
//! spirv: expect u0 = float 2 2 2 3
//! dxil: expect u0 = float 3 2 2 3
#include "../results.hlsli"
#define ORDER row_major
#pragma pack_matrix(ORDER)
typedef float2x2 ByRows;
template <typename T> struct Holder { float2x2 fixed; };
StructuredBuffer<float2x2> bare : register(t1);
StructuredBuffer<Holder<int> > held : register(t2);
#pragma pack_matrix(column_major)
struct Named { ByRows named; };
struct Plain { float2x2 plain; };
StructuredBuffer<Named> by_typedef : register(t3);
StructuredBuffer<Plain> after : register(t4);

[numthreads(1, 1, 1)]
void main() {
    put(bare[0]._12);
    put(held[0].fixed._12);
    put(by_typedef[0].named._12);
    put(after[0].plain._12);
}
