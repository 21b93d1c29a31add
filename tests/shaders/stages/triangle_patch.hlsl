// A triangle patch links by semantics that are not in alphabetical order, and holds arrays.
//! compile vs_6_0 vertex
//! compile hs_6_0 hull
//! compile ds_6_0 domain
//! compile ps_6_0 pixel
//! draw patch 3 1
//! expect pixel 1 1 = float 5 6 7 8
#include "../fullscreen.hlsli"
struct Point { float4 place : ZONE; float extra[2] : EXTRA; };
struct Patch {
    float edges[3] : SV_TessFactor;
    float inside : SV_InsideTessFactor;
    float2 more : MORE;
};
Point vertex(uint id : SV_VertexID) {
    Point result = {corner(id), 5, 6};
    return result;
}
Patch constants(InputPatch<Point, 3> points, uint id : SV_PrimitiveID) {
    Patch patch = {1, 1, 1, 1, points[1].extra[1] + 1, id + 8};
    return patch;
}
[domain("tri")] [partitioning("fractional_odd")] [outputtopology("triangle_ccw")]
[outputcontrolpoints(3)] [patchconstantfunc("constants")]
Point hull(InputPatch<Point, 3> points, uint id : SV_OutputControlPointID) { return points[id]; }
[domain("tri")]
float4 domain(Patch patch, float3 at : SV_DomainLocation, const OutputPatch<Point, 3> points,
              nointerpolation out float4 colour : COLOR) : SV_Position {
    colour = float4(points[2].extra[0], points[0].extra[1], patch.more);
    return points[0].place * at.x + points[1].place * at.y + points[2].place * at.z;
}
float4 pixel(nointerpolation float4 colour : COLOR) : SV_Target { return colour; }
