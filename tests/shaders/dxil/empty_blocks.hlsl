// The joins before the end of the body do nothing, so they are no blocks. The one empty block is the
// loop's own exit, which stays apart from the return's.
//! buffer t1 = 6 9 1 2 3 5 8 10 7 4 0
//! expect u0 = 26 1033
//! lists (?m)^; <label>.*\n  br label
//! omits (?ms)(^; <label>[^\n]*\n  br label.*){2}
RWStructuredBuffer<uint> results : register(u0);
StructuredBuffer<uint> inputs : register(t1);

uint add(uint count) {
    uint total = 0;
    [loop] for (uint i = 0; i < count; i++) {
        uint value = inputs[2 + i];
        [branch] if (value & 1) {
            [branch] if (inputs[value] < 4 && value > 1)
                continue;
        }
        total += value;
        [branch] if (value == 7) {
            [branch] if (inputs[10] == 0)
                return total + 1000;
        }
    }
    return total;
}

[numthreads(2, 1, 1)]
void main(uint thread : SV_GroupIndex) { results[thread] = add(inputs[thread]); }
