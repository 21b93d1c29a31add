// A swizzle reads in any order, writes through, and composes with others.
//! buffer t1 = 1 2 3 4
//! expect u0 = 2 1 3 4  2 11 3 24  9 11 3 24  3 3 3 3
RWStructuredBuffer<int4> results : register(u0);
StructuredBuffer<int4> inputs : register(t1);

[numthreads(1, 1, 1)]
void main() {
    int4 v = inputs[0];
    v.xy = v.yx;
    results[0] = v;
    v.ag += int2(20, 10);
    results[1] = v;
    v.zyx.z = 9;
    results[2] = v;
    results[3] = v[v.z - 1].xxxx;
}
