// What a stage or a shader model lacks is no error in code that optimisation removes.
//! compile cs_6_0
//! expect u0 = 2
RWStructuredBuffer<uint> results : register(u0);

uint shade(uint value, bool is_fancy) {
    if (is_fancy) {
        clip(value);
        abort();
        value = WaveMatch(value).x;
    }
    return value;
}

[numthreads(1, 1, 1)]
void main(uint3 thread : SV_GroupThreadID) {
    results[0] = shade(thread.x + 2, false);
}
