// -fvk-auto-shift-bindings moves a tbuffer, but not a TextureBuffer<T> or a struct of resources.
//! flags -fvk-auto-shift-bindings -fvk-t-shift 10 0 -fvk-u-shift 20 0
//! texels t0 r32u = 1
//! texels t1 r32u = 2
//! buffer t2 = 3
//! buffer t10 = 4
//! expect u20 = 1 2 3 4
struct Pair {
    Buffer<uint> first;
    Buffer<uint> second;
};
struct Word {
    uint value;
};

Pair pair;
TextureBuffer<Word> word;
tbuffer Loose {
    uint loose;
};
RWStructuredBuffer<uint> results;

[numthreads(1, 1, 1)]
void main() {
    results[0] = pair.first[0];
    results[1] = pair.second[0];
    results[2] = word.value;
    results[3] = loose;
}
