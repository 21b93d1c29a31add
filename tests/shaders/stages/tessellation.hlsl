// The patch-constant function sees every output control point, and the domain shader sees both.
//! compile vs_6_0 vertex
//! compile hs_6_0 hull
//! compile ds_6_0 domain
//! compile ps_6_0 pixel
//! draw patch 4 1
//! tolerance 1e-4
//! expect pixel 2 1 = float 0.625 0.375 20 103
struct Point { float weight : WEIGHT; float bias : BIAS; };
struct Patch {
    float edges[4] : SV_TessFactor;
    float inside[2] : SV_InsideTessFactor;
    float total : TOTAL;
};
float vertex(uint id : SV_VertexID) : SEED { return id + 1; }
struct Seed { float value : SEED; };
Patch constants(const OutputPatch<Point, 4> points) {
    Patch patch = {2, 2, 2, 2, 2, 2, 0};
    for (int i = 0; i < 4; i++)
        patch.total += points[i].weight;
    return patch;
}
[domain("quad")] [partitioning("integer")] [outputtopology("triangle_cw")]
[outputcontrolpoints(4)] [patchconstantfunc("constants")]
Point hull(InputPatch<Seed, 4> seeds, uint id : SV_OutputControlPointID) {
    Point result = {seeds[id].value * 2, 100 + id};
    return result;
}
[domain("quad")]
float4 domain(Patch patch, float2 at : SV_DomainLocation, const OutputPatch<Point, 4> points,
              out float4 colour : COLOR) : SV_Position {
    colour = float4(at, patch.total, points[3].bias);
    return float4(at * 2 - 1, 0, 1);
}
float4 pixel(float4 colour : COLOR) : SV_Target { return colour; }
