// The lanes of one vector in a buffer share a load, until something may have changed them.
//! buffer t1 = 1 2 3 4 5 6 7 8
//! buffer u2 = 10 20
//! expect u0 = 144 8 10 70
// As in dxc, a load's mask has no gap.
//! lists rawBufferLoad.i32\(.*i32 0, i8 15, i32 4
//! lists rawBufferLoad.i32\(.*i32 0, i8 7, i32 4
//! omits rawBufferLoad.i32\(.*i32 12, i8
//! omits rawBufferLoad.i32\(.*i8 [24], i32 4
RWStructuredBuffer<int> results : register(u0);
StructuredBuffer<int4> lights : register(t1);
RWStructuredBuffer<int2> changing : register(u2);

[numthreads(1, 1, 1)]
void main(uint i : SV_GroupIndex) {
    results[0] = lights[i + 1].w * dot(1, lights[i + 1].xyz);
    results[1] = lights[i].z + 5;
    results[2] = changing[i].x;
    changing[i].y = 70;
    results[3] = changing[i].y;
}
