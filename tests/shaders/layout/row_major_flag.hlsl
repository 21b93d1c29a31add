// -Zpr stores matrices by rows, in storage buffers too.
//! flags -fvk-use-scalar-layout
//! flags -Zpr
//! expect u0 = float 1 2 3 4 5 6  1 3 5 2 4 6
struct Pair { float3x2 rows; column_major float3x2 columns; };
RWStructuredBuffer<Pair> results : register(u0);

[numthreads(1, 1, 1)]
void main() {
    results[0].rows = results[0].columns = float3x2(1, 2, 3, 4, 5, 6);
}
