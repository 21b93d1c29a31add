// A wave op on the way out of a loop stays in the loop.
//! lists @dx.break.cond = internal constant
RWStructuredBuffer<uint> values;

[numthreads(8, 1, 1)]
void main(uint i : SV_GroupIndex) {
    for (;;) {
        if (WaveReadLaneFirst(values[i]) == values[i]) {
            values[i] = WaveActiveSum(1);
            break;
        }
    }
}
