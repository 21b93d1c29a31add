// With integer partitioning, the inside is a statistic of the edges, scaled and then rounded up.
//! compile vs_6_0 vertex
//! compile hs_6_0 hull
//! compile ds_6_0 domain
//! draw patch 1 1
//! buffer t1 = float 3 4 6 8.5
//! tolerance 1e-6
//! lists !{void \(\)\* @.*, i32 1, i32 1, i32 3, i32 1, i32 3, float 9.000000e\+00}
//! expect u0 = float,
#include "../results.hlsli"
StructuredBuffer<float4> inputs : register(t1);
struct Point { float4 position : SV_Position; };
struct Factors {
    float edges[4] : SV_TessFactor;
    float inside[2] : SV_InsideTessFactor;
};

static float4 edges;
static float2 rounded, exact;

void put_triangle() { put_all(float3(edges.z, rounded.x, exact.x)); }
void put_quad() { put(edges.w), put_all(rounded), put_all(exact); }

Factors factors() {
    float4 raw = inputs[0];
    ProcessTriTessFactorsAvg(raw.xyz, 0.75, edges.xyz, rounded.x, exact.x);
    put_triangle(); //! 6 4 3.25,
    ProcessTriTessFactorsMax(raw.xyz, 0.75, edges.xyz, rounded.x, exact.x);
    put_triangle(); //! 6 5 4.5,
    ProcessTriTessFactorsMin(raw.xyz, 0.75, edges.xyz, rounded.x, exact.x);
    put_triangle(); //! 6 3 2.25,
    ProcessQuadTessFactorsAvg(raw, 0.5, edges, rounded, exact);
    put_quad(); //! 9  3 3  2.6875 2.6875,
    ProcessQuadTessFactorsMax(raw, 0.5, edges, rounded, exact);
    put_quad(); //! 9  5 5  4.25 4.25,
    ProcessQuadTessFactorsMin(raw, 0.5, edges, rounded, exact);
    put_quad(); //! 9  2 2  1.5 1.5,
    Process2DQuadTessFactorsAvg(raw, float2(0.5, 1), edges, rounded, exact);
    put_quad(); //! 9  2 8  1.75 7.25,
    Process2DQuadTessFactorsMax(raw, float2(0.5, 1), edges, rounded, exact);
    put_quad(); //! 9  2 9  2 8.5,
    Process2DQuadTessFactorsMin(raw, float2(0.5, 1), edges, rounded, exact);
    put_quad(); //! 9  2 6  1.5 6,
    float detail, density;
    ProcessIsolineTessFactors(raw.w, raw.x - 0.5, detail, density);
    put_all(float2(detail, density)); //! 9 3
    return (Factors)1;
}

Point vertex() { return (Point)0; }

[domain("quad")]
[partitioning("integer")]
[outputtopology("triangle_cw")]
[outputcontrolpoints(1)]
[patchconstantfunc("factors")]
[maxtessfactor(9)]
Point hull(InputPatch<Point, 1> points) { return points[0]; }

[domain("quad")]
Point domain(Factors unused, OutputPatch<Point, 1> points) { return points[0]; }
