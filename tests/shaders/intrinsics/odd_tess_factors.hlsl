// With odd partitioning, an inside factor that is scaled below 3 falls back on the unscaled edges:
// on their maximum for the Max functions, and on their mean for the others.
//! compile vs_6_0 vertex
//! compile hs_6_0 hull
//! compile ds_6_0 domain
//! compile ps_6_0 pixel
//! draw patch 1 1
//! tolerance 1e-5
//! expect pixel 0 0 = float 2.5 1.5 1.5 3  2.5 1.5 1.5 5  2.5 1.75 1.75 3
struct Patch {
    float edges[4] : SV_TessFactor;
    float inside[2] : SV_InsideTessFactor;
    float4 found[3] : FOUND;
};
struct Point { float one : ONE; };
Point vertex(uint id : SV_VertexID) { Point p = {id + 1}; return p; }

Patch constants(InputPatch<Point, 1> points) {
    Patch patch = {1, 1, 1, 1, 1, 1, (float4[3])0};
    float4 raw = float4(1, 1, 2.5, 1.5) * points[0].one, edges;
    float3 three;
    float2 inside, unrounded;
    ProcessTriTessFactorsMax(raw.xyz, 0.25, three, patch.found[0].x, unrounded.x);
    ProcessTriTessFactorsMin(raw.xyz, 0.25, three, patch.found[0].y, unrounded.x);
    ProcessTriTessFactorsAvg(raw.xyz, 0.25, three, patch.found[0].z, unrounded.x);
    ProcessTriTessFactorsMax(raw.xyz * 4, 0.25, three, patch.found[0].w, unrounded.x);

    ProcessQuadTessFactorsMax(raw, 0.25, edges, inside, unrounded);
    patch.found[1].x = inside.x;
    ProcessQuadTessFactorsMin(raw, 0.25, edges, inside, unrounded);
    patch.found[1].y = inside.y;
    ProcessQuadTessFactorsAvg(raw, 0.25, edges, inside, unrounded);
    patch.found[1].z = unrounded.x;
    ProcessQuadTessFactorsMax(raw * 8, 0.25, edges, inside, unrounded);
    patch.found[1].w = inside.x;

    raw.w = 1;
    Process2DQuadTessFactorsMax(raw, 0.25, edges, inside, unrounded);
    patch.found[2].x = inside.x;
    Process2DQuadTessFactorsMin(raw, 0.25, edges, inside, unrounded);
    patch.found[2].y = inside.x;
    Process2DQuadTessFactorsAvg(raw, 0.25, edges, inside, unrounded);
    patch.found[2].z = inside.y;
    Process2DQuadTessFactorsMax(raw * float4(1, 1, 8, 8), 0.25, edges, inside, unrounded);
    patch.found[2].w = inside.x;
    return patch;
}

[domain("quad")] [partitioning("fractional_odd")] [outputtopology("triangle_cw")]
[outputcontrolpoints(1)] [patchconstantfunc("constants")]
Point hull(InputPatch<Point, 1> points) { return points[0]; }

struct Corner { float4 at : SV_Position; nointerpolation float4 found[3] : FOUND; };

[domain("quad")]
Corner domain(Patch patch, float2 at : SV_DomainLocation, const OutputPatch<Point, 1> points) {
    Corner corner = {at * 2 - 1, 0, 1, patch.found};
    return corner;
}

float4 pixel(Corner corner) : SV_Target { return corner.found[uint(corner.at.x) % 3]; }
