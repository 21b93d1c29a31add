// What the third of four lanes sees of the others, which hold 3, 6, 7 and 14.
//! flags -fspv-target-env=vulkan1.1
//! buffer t1 = 3 6 7 14
//! expect u0 = int,
RWStructuredBuffer<int> results : register(u0);
StructuredBuffer<int> inputs : register(t1);
static uint lane, count = 0;

void put(int value) {
    if (lane == 2)
        results[count] = value;
    count++;
}

[numthreads(4, 1, 1)]
void main(uint index : SV_GroupIndex) {
    lane = index;
    int x = inputs[index];
    put(WaveGetLaneIndex());                            //! 2,
    put(countbits(WaveGetLaneCount()));                 //! 1,
    put(WaveActiveBallot(WaveIsFirstLane()).x);         //! 1,
    put(WaveActiveAnyTrue(x == 14));                    //! 1,
    put(WaveActiveAnyTrue(x == 5));                     //! 0,
    put(WaveActiveAllTrue(x > 2));                      //! 1,
    put(WaveActiveAllTrue(x > 3));                      //! 0,
    put(WaveActiveCountBits(x > 3));                    //! 3,
    put(WavePrefixCountBits(x > 3));                    //! 1,
    put(WaveActiveProduct(x));                          //! 1764,
    put(WavePrefixProduct(x));                          //! 18,
    put(WaveActiveMin(5 - x));                          //! -9,
    put(WaveActiveMin(uint(5 - x)));                    //! 2,
    put(WaveActiveMin(x * -0.5));                       //! -7,
    put(WaveActiveBitAnd(uint(x)));                     //! 2,
    put(WaveActiveBitOr(uint(x)));                      //! 15,
    put(WaveActiveBitXor(uint(x)));                     //! 12,
    bool2 equal = WaveActiveAllEqual(int2(x & 2, x));
    put(equal.x * 10 + equal.y);                        //! 10
}
