// The patch-constant function sees control points that are written through an `out` parameter.
//! compile vs_6_0 vertex
//! compile hs_6_0 hull
//! compile ds_6_0 domain
//! compile ps_6_0 pixel
//! draw patch 4 1
//! tolerance 1e-4
//! expect pixel 2 1 = float 20 8 0 1
struct Seed { float value : SEED; };
struct Point { float weight : WEIGHT; };
struct Patch {
    float edges[4] : SV_TessFactor;
    float inside[2] : SV_InsideTessFactor;
    float total : TOTAL;
};

float vertex(uint id : SV_VertexID) : SEED { return id + 1; }

Patch constants(const OutputPatch<Point, 4> points) {
    Patch patch = {2, 2, 2, 2, 2, 2, 0};
    for (int i = 0; i < 4; i++)
        patch.total += points[i].weight;
    return patch;
}

[domain("quad")] [partitioning("integer")] [outputtopology("triangle_cw")]
[outputcontrolpoints(4)] [patchconstantfunc("constants")]
void hull(InputPatch<Seed, 4> seeds, uint id : SV_OutputControlPointID, out Point result) {
    result.weight = seeds[id].value * 2;
}

[domain("quad")]
float4 domain(Patch patch, float2 at : SV_DomainLocation, const OutputPatch<Point, 4> points,
              out float4 colour : COLOR) : SV_Position {
    colour = float4(patch.total, points[3].weight, 0, 1);
    return float4(at * 2 - 1, 0, 1);
}

float4 pixel(float4 colour : COLOR) : SV_Target { return colour; }
