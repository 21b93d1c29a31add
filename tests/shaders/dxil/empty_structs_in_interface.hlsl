// A struct of 2^40 empty members takes no time, in a signature or in a raw buffer.
//! compile vs_6_0 main
//! lists storeOutput
#define TWICE(Outer, Inner) struct Outer { Inner a, b; };
#define FOUR(Outer, Inner) TWICE(Outer##1, Inner) TWICE(Outer##2, Outer##1) \
                           TWICE(Outer##3, Outer##2) TWICE(Outer, Outer##3)
struct Empty {};
FOUR(A, Empty) FOUR(B, A) FOUR(C, B) FOUR(D, C) FOUR(E, D)
FOUR(F, E) FOUR(G, F) FOUR(H, G) FOUR(I, H) FOUR(J, I)

struct Vertex {
    J nothing;
    float4 position : SV_Position;
};

ByteAddressBuffer vertices : register(t0);

Vertex main(J nothing, uint id : SV_VertexID) {
    return vertices.Load<Vertex>(16 * id);
}
