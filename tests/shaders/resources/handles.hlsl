// Resources pass through structs, locals, parameters and return values.
//! texture t1 2d r32i 1x1 = 4
//! texture t2 2d r32i 1x1 = 9
//! expect u0 = 8 27
RWStructuredBuffer<int> results : register(u0);
Texture2D<int> first : register(t1);
Texture2D<int> second : register(t2);
struct Layer { Texture2D<int> image; int scale; };
Layer layer(int index) {
    Layer result;
    if (index == 0)
        result.image = first;
    else
        result.image = second;
    result.scale = index + 2;
    return result;
}
void store(RWStructuredBuffer<int> sink, int at, Layer from) {
    sink[at] = from.image[uint2(0, 0)] * from.scale;
}

[numthreads(1, 1, 1)]
void main() {
    [unroll] for (int i = 0; i < 2; i++)
        store(results, i, layer(i));
}
