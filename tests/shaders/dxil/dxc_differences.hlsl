// Where dxc's DXIL is wrong the language wins, with a warning.
//! expect u0 = float 2 int 0 0 7 float 6 3
#pragma pack_matrix(row_major)
RWByteAddressBuffer results : register(u0);
static const float2x2 constant = float2x2(1, 2, 3, 4);   //! warning: transposes a constant matrix

[numthreads(1, 1, 1)]
void main() {
    results.Store(0, asuint(constant._12));
    results.Store(12, 7);
    results.Store2(4, (0).xx);   //! warning: stores 8 bytes for each lane
    static const float2x2 local = float2x2(5, 6, 7, 8);   //! warning: transposes a constant matrix
    const float2x2 symmetric = float2x2(1, 3, 3, 2);
    results.Store2(16, asuint(float2(local._12, symmetric._12)));
}
