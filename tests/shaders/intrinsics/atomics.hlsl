// Each atomic operation, from eight threads.
//! buffer u0 = 0 0 0 255 0 0 5 0
//! expect u0 = 28 -7 7 0 255 8 9 1
RWStructuredBuffer<int> results : register(u0);

[numthreads(8, 1, 1)]
void main(uint id : SV_DispatchThreadID) {
    InterlockedAdd(results[0], int(id));
    InterlockedMin(results[1], -int(id));
    InterlockedMax(results[2], int(id));
    InterlockedAnd(results[3], ~int(1u << id));
    InterlockedOr(results[4], int(1u << id));
    InterlockedXor(results[5], int(id) + 1);
    int before;
    InterlockedCompareExchange(results[6], 5, 9, before);
    if (before == 5)
        InterlockedAdd(results[7], 1);
}
