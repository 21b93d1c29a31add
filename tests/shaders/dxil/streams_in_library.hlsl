// Microsoft's validator refuses this in a library, whichever compiler wrote it.
//! compile lib_6_3
struct Vertex { float4 position : SV_Position; };

[shader("geometry")] [maxvertexcount(2)]
void main(point Vertex vertices[1], inout PointStream<Vertex> first, inout PointStream<Vertex> second) { //! error: only one stream
    first.Append(vertices[0]);
    second.Append(vertices[0]);
}
