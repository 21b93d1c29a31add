// Factors are clamped, and rounded as the partitioning says.
//! compile hs_6_0 main
//! lists storePatchConstant.f32\(i32 106, i32 0, i32 0, i8 0, float 1.0+e\+00\)
//! lists storePatchConstant.f32\(i32 106, i32 0, i32 1, i8 0, float 8.0+e\+00\)
//! lists storePatchConstant.f32\(i32 106, i32 0, i32 2, i8 0, float 6.40+e\+01\)
//! lists storePatchConstant.f32\(i32 106, i32 1, i32 0, i8 0, float 3.20+e\+01\)
struct Factors { float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; };

Factors constants() {
    float3 edges;
    float inside, unrounded;
    ProcessTriTessFactorsMax(float3(0.5, 5, 100), 0.25, edges, inside, unrounded);
    Factors factors = {edges, inside};
    return factors;
}

[domain("tri")] [partitioning("pow2")] [outputtopology("triangle_cw")] [outputcontrolpoints(1)]
[patchconstantfunc("constants")]
float main() : VALUE {
    return 0;
}
