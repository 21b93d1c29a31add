// After a patch's Length, `<` is a comparison.
//! expect u0 = 1
RWStructuredBuffer<int> results : register(u0);

struct Vertex {
    float x : X;
};

bool is_small(InputPatch<Vertex, 3> patch) {
    return patch.Length < 4;
}

[numthreads(1, 1, 1)]
void main() {
    results[0] = 1;
}
