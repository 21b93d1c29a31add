// Wave operations and derivatives take a long vector whole.
//! compile cs_6_9 main
//! lists dx.op.waveActiveOp.v5i32
//! lists dx.op.waveActiveAllEqual.v5i32
//! lists dx.op.waveMatch.v5i32
//! lists dx.op.unary.v5f32\(i32 83
#define RESULT int
#include "../results.hlsli"

[numthreads(4, 1, 1)]
void main(uint lane : SV_GroupIndex) {
    vector<int, 5> v = {lane, 1, lane / 2, 3 * lane, 7};
    vector<int, 5> sum = WaveActiveSum(v), prefix = WavePrefixSum(v), read = WaveReadLaneAt(v, 2);
    vector<int, 5> across = QuadReadAcrossX(v), part = WaveMultiPrefixSum(v, uint4(10, 0, 0, 0));
    vector<bool, 5> equal = WaveActiveAllEqual(v);
    vector<float, 5> slope = ddx((vector<float, 5>)v);
    uint4 match = WaveMatch(v / 6);
    if (lane != 3)
        return;
    //! expect u0 =,
    put_all(sum);    //! 6 4 2 18 28,
    put_all(prefix); //! 3 3 1 9 21,
    put_all(read);   //! 2 1 1 6 7,
    put_all(across); //! 2 1 1 6 7,
    put_all(part);   //! 1 1 0 3 7,
    put_all(equal);  //! 0 1 0 0 1,
    put_all(slope);  //! 1 0 0 3 0,
    put(match.x);    //! 12
}
