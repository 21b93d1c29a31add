// Under Direct3D's rules each row of a row-major column, and each column of a row, takes a register.
//! flags -fvk-use-dx-layout
//! buffer b1 = float 1 _ _ _ 2 _ _ _ 3 _ _ _ 4 _ _ _ 5 _ _ _
//! expect u0 = float 1 2 3 5 4 2
cbuffer Constants : register(b1) {
    row_major float3x1 column;
    float1x2 row;
};
RWStructuredBuffer<float3> results : register(u0);

[numthreads(1, 1, 1)]
void main(uint zero : SV_GroupIndex) {
    results[0] = column;
    results[1] = float3(row._m01_m00, column[zero + 1]);
}
