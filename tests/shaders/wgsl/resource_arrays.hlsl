// Each element has a binding, whether its index is constant or not, in any number of dimensions.
//! buffer u0 = 0*5
//! buffer t1 = 1 3
//! buffer t2 = 10
//! buffer t2 = 20
//! buffer t2 = 30
//! buffer t2 = 40
//! texture t6 2d r32i 1x1 = 7
//! texture t6 2d r32i 2x1 = 8 9
//! expect u0 = 30 20 40 9 2
RWStructuredBuffer<int> results : register(u0);
StructuredBuffer<int> indices : register(t1);
StructuredBuffer<int> tables[2][2] : register(t2);
Texture2D<int> maps[2] : register(t6);

[numthreads(1, 1, 1)]
void main() {
    results[0] = tables[1][0][0];
    results[1] = tables[0][indices[0]][0];
    results[2] = tables[indices[1] / 2][indices[1] % 2][0];
    results[3] = maps[indices[0]][uint2(1, 0)];
    uint width, height;
    maps[indices[0]].GetDimensions(width, height);
    results[4] = width;
}
