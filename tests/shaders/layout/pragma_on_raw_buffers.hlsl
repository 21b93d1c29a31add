// The pragma orders the matrices that a raw buffer loads and stores.
//! buffer t1 = 1 2 3 4
//! expect u0 = 1 2 3 4  2
#pragma pack_matrix(row_major)
RWByteAddressBuffer results : register(u0);
ByteAddressBuffer inputs : register(t1);

[numthreads(1, 1, 1)]
void main() {
    results.Store<uint2x2>(0, uint2x2(1, 2, 3, 4));   //! spirv: warning: matrices by columns
    results.Store(16, inputs.Load<uint2x2>(0)._12);   //! spirv: warning: matrices by columns
}
