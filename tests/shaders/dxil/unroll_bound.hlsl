// For Direct3D, `[unroll(N)]` runs a loop at most N times.
//! lists i32 0, i32 0, i32 6, i32 undef
//! lists i32 1, i32 0, i32 3, i32 undef
//! lists i32 11, i32 0, i32 1, i32 undef
//! omits i32 12, i32 0, i32 1, i32 undef
RWStructuredBuffer<int> results : register(u0);

[numthreads(1, 1, 1)]
void main(uint id : SV_DispatchThreadID) {
    int total = 0;
    [unroll(2)] for (int row = 0; row < 5; row++)
        [unroll(3)] for (int column = 0; column < 5; column++)
            total++;
    results[0] = total;

    total = 0;
    [unroll(8)] do total++; while (total < 3);
    results[1] = total;

    [unroll(2)] for (uint i = 0; i < id; i++)
        results[10 + i] = 1;
}
