// Where dxc's DXIL is wrong the language wins, with a warning.
//! expect u0 = float 2 int 0 0 7
#pragma pack_matrix(row_major)
RWByteAddressBuffer results : register(u0);
static const float2x2 constant = float2x2(1, 2, 3, 4);   //! warning: transposes a constant matrix

[numthreads(1, 1, 1)]
void main() {
    results.Store(0, asuint(constant._12));
    results.Store(12, 7);
    results.Store2(4, (0).xx);   //! warning: stores 8 bytes for each lane
}
