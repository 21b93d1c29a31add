// A switch whose cases end in several places, or fall through, is written as branches.
//! buffer t1 = 1 12 2 3 0 7
//! expect u0 = 54 0 146 11 10 100 101 5 6 0
//! lists switch i32 %\d+, label %\d+ \[\n +i32 2,.*\n +i32 3\b
//! omits i32 (7|11), label
#define RESULT uint
#include "../results.hlsli"
StructuredBuffer<uint> inputs : register(t1);

uint find(uint first, uint last) {
    [loop] for (uint at = first; at < last; at++) {
        switch (at % 7) {
        case 4:
        case 6: return at + 50;
        case 2: at++; break;
        }
    }
    return 0;
}

uint skip(uint last) {
    uint total = 0;
    [loop] for (uint at = 0; at < last; at++) {
        switch (at) {
        case 9:
        case 11: continue;
        case 5: total += 100; break;
        }
        total += at;
    }
    return total;
}

uint fall(uint x) {
    uint total = 0;
    switch (x) {
    case 2: total += 1;
    case 3: total += 10; break;
    case 7: total += 1;
    default: total += 100;
    }
    return total;
}

[numthreads(1, 1, 1)]
void main() {
    put(find(inputs[0], inputs[1]));
    put(find(inputs[0], inputs[2]));
    put(skip(inputs[1]));
    [loop] for (uint i = 2; i < 6; i++)
        put(fall(inputs[i]));
    [loop] for (uint j = 2; j < 5; j++) {
        switch (inputs[j]) {
        case 2: put(5); break;
        case 3: put(inputs[3] * 2); break;
        default: put(inputs[4]);
        }
    }
}
