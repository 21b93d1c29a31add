// Rows, elements and matrix swizzles, read and written.
//! flags -fvk-use-scalar-layout
//! buffer t1 = 1
//! expect u0 = 4 5 6  6 1 2  1 2 30  40 7 6  1 4 900
RWStructuredBuffer<int3> results : register(u0);
StructuredBuffer<int> inputs : register(t1);

[numthreads(1, 1, 1)]
void main() {
    int2x3 m = {1, 2, 3, 4, 5, 6};
    int one = inputs[0];
    results[0] = m[one];
    results[1] = int3(m._m12, m._11_12);
    m._m02_m10 = int2(30, 40);
    m[one][one] = 7;
    results[2] = m[0];
    results[3] = m[1];
    results[4] = (m * m)[0];
}
