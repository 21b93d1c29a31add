// A barrier may depend on writable memory, where all threads read one place of it.
//! buffer u1 = 2 1 3
//! texture u2 2d r32f 1x1 = float 1.5
//! dispatch 2 1 1
//! expect u0 = 11131 11121 11111 11101 70 70 70 70
RWStructuredBuffer<uint> results : register(u0);
RWStructuredBuffer<int> rounds : register(u1);
RWTexture2D<float> level : register(u2);
groupshared bool leaves;
groupshared bool2 choices;
groupshared uint arrivals, words[4];

// Each thread takes the word of its opposite.
uint trade(uint thread, uint word) {
    words[thread] = word;
    GroupMemoryBarrierWithGroupSync();
    word = words[3 - thread];
    GroupMemoryBarrierWithGroupSync();
    return word;
}

[numthreads(4, 1, 1)]
void main(uint thread : SV_GroupIndex, uint3 group : SV_GroupID, uint3 id : SV_DispatchThreadID) {
    if (thread == 2) {
        leaves = group.x == 1;
        choices = bool2(false, true);
        arrivals = 0;
    }
    GroupMemoryBarrierWithGroupSync();
    InterlockedAdd(arrivals, 1);
    GroupMemoryBarrierWithGroupSync();
    results[id.x] = 70;
    if (leaves)
        return;
    uint word = thread * 10 - 1;
    for (int i = 0; i < rounds[group.x]; i++)
        word = trade(thread, word) + 1;
    if (arrivals == 4)
        word = trade(thread, word) + 100;
    if (choices[rounds[1]])
        word = trade(thread, word) + 1000;
    if (level[uint2(0, 0)] > 1)
        word = trade(thread, word) + 10000;
    results[id.x] = word;
}
