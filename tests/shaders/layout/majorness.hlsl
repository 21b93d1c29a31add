// Matrices are stored by columns, unless a keyword or a pragma says by rows.
//! buffer b1 = float 1 2 _ _  3 4 _ _  5 6 _ _  7 8 9 _  10 11 12 _  13 14 15 _  16 17 18 _
//! expect u0 = float 2 5 10 9 16
RWStructuredBuffer<float> results : register(u0);
cbuffer Matrices : register(b1) {
    float2x3 columns;
    row_major float2x3 rows;
#pragma pack_matrix(row_major)
    float2x3 by_pragma;
};

[numthreads(1, 1, 1)]
void main() {
    results[0] = columns[1][0];
    results[1] = columns[0][2];
    results[2] = rows[1][0];
    results[3] = rows[0][2];
    results[4] = by_pragma[1][0];
}
