// What leaves a loop has the value that it had inside, and what a loop changes stays in it.
//! buffer b1 = uint 4 0 float 16
#include "../results.hlsli"
cbuffer Settings : register(b1) {
    uint count, none;
    float area;
};

[numthreads(1, 1, 1)]
void main() {
    float sum = 0;
    results[1] = 1;
    for (uint i = 0; i < count; i++) {
        if (i == 1)
            continue;
        for (uint j = 0; j < count; j++)
            sum += sqrt(area) * (i * 0.5 + 1) + results[1] * 2;
        results[1] += 1;
        if (none != 0)
            sum += 100 / none;
    }
    put(sum);        //! expect u0 = float 136,
    put(results[1]); //! 4
}
