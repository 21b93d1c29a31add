// With OpenGL's rules, a three-lane vector aligns to 16 bytes.
//! flags -fvk-use-gl-layout
//! buffer t1 = 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15
//! expect u0 = 12 15 2 32
struct Item { int a; int3 b; int c; };
RWStructuredBuffer<int> results : register(u0);
StructuredBuffer<Item> inputs : register(t1);

[numthreads(1, 1, 1)]
void main() {
    uint count, stride;
    inputs.GetDimensions(count, stride);
    results[0] = inputs[1].b.x;
    results[1] = inputs[1].c;
    results[2] = count;
    results[3] = stride;
}
