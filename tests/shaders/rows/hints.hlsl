// Hints change no value, and reach the output where it has a word for them.
//! buffer t1 = 3
//! expect u0 = 3 13 23 24 27 32 7
//! lists !"dx.controlflow.hints", i32 1}
//! lists !"dx.controlflow.hints", i32 2}
//! spirv: lists OpSelectionMerge %\w+ DontFlatten
//! spirv: lists OpSelectionMerge %\w+ Flatten
#define RESULT int
#include "../results.hlsli"
StructuredBuffer<int> inputs : register(t1);

[noinline] int twice_and_one(int x) { return 2 * x + 1; }

[experimental("key", "value")]
[numthreads(1, 1, 1)]
void main() {
    int n = inputs[0], total = 0;
    [fastopt] for (int i = 0; i < n; i++)
        total += inputs[0] / 3;
    put(total);
    [allow_uav_condition] while (total < results[0] + 10)
        total += 5;
    put(total);
    [branch] if (n > 2)
        put(total += 10);
    [flatten] if (n > 1)
        put(total += 1);
    [forcecase] switch (n) {
    case 3: total += 3; break;
    default: total = 0;
    }
    put(total);
    [call] switch (n) {
    case 1: total = 0; break;
    case 3: total += 5; break;
    }
    put(total);
    put(twice_and_one(n));
}
