// As in dxc, a texel of minimum precision is loaded in 32 bits, and then narrowed.
//! texels t1 r32i = -7
//! texture t2 2d r32f 1x1x1 = float 2.5
//! expect u0 = -7 5
//! lists bufferLoad.i32
//! lists textureLoad.f32
RWStructuredBuffer<int> results : register(u0);
Buffer<min16int> numbers : register(t1);
Texture2D<min16float> picture : register(t2);

[numthreads(1, 1, 1)]
void main() {
    results[0] = numbers[0];
    results[1] = int(picture.Load(0) * 2);
}
