// Classifying floats, and reducing and selecting by lanes.
//! flags -Gis
//! buffer t1 = float nan inf 1 0
//! expect u0 = 1 0 0 0  0 1 0 0  0 0 1 1  5 5 7 7  1 0 0 1
RWStructuredBuffer<int4> results : register(u0);
StructuredBuffer<float4> inputs : register(t1);

[numthreads(1, 1, 1)]
void main() {
    float4 v = inputs[0];
    results[0] = isnan(v);
    results[1] = isinf(v);
    results[2] = isfinite(v);
    results[3] = select(isfinite(v), 7, 5);
    results[4] = int4(any(v.zw), all(v.zw), and(v.z > 0, v.w > 0), or(v.z > 0, v.w > 0));
}
