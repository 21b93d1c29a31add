// A primitive's indices, a vertex and a primitive's attribute each go to their own index.
//! compile ms_6_5 main
//! lists emitIndices\(i32 169, i32 1, i32 2, i32 0, i32 3\)
//! lists storeVertexOutput.f32\(i32 171, i32 0, i32 0, i8 3, float 5.0+e\+00, i32 2\)
//! lists storePrimitiveOutput.i32\(i32 172, i32 0, i32 0, i8 0, i32 %\d+, i32 1\)
//! lists %struct.Load = type \{ \[2 x float\], i32 \}
struct Vertex { float4 position : SV_Position; };
struct Primitive { uint id : SV_PrimitiveID; };
struct Load { float2 size; uint id; };

[numthreads(1, 1, 1)] [outputtopology("triangle")]
void main(in payload Load load, out indices uint3 corners[2], out vertices Vertex points[4],
          out primitives Primitive faces[2]) {
    SetMeshOutputCounts(4, 2);
    corners[1] = uint3(2, 0, 3);
    points[2].position = 5;
    faces[1].id = load.id;
}
