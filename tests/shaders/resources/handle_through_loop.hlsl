// A loop carries a resource that starts as a computed element of an array of arrays.
//! texture t1 2d r32i 1x1 = 1
//! texture t1 2d r32i 1x1 = 20
//! texture t1 2d r32i 1x1 = 300
//! texture t1 2d r32i 1x1 = 4000
//! buffer t5 = 1 3
//! expect u0 = 4021
RWStructuredBuffer<int> results : register(u0);
Texture2D<int> images[2][2] : register(t1);
StructuredBuffer<int> inputs : register(t5);

[numthreads(1, 1, 1)]
void main() {
    Texture2D<int> image = images[inputs[0]][1];
    int sum = 0;
    for (int i = 0; i < inputs[1]; i++) {
        sum += image[uint2(0, 0)];
        image = images[0][i & 1];
    }
    results[0] = sum;
}
