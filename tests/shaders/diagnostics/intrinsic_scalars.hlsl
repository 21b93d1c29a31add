// An intrinsic that works on bits converts no argument to make it fit.
groupshared float real;
groupshared int whole;

[numthreads(1, 1, 1)]
void main(uint4 id : SV_GroupID) {
    InterlockedAdd(real, 1); //! error: InterlockedAdd
    InterlockedCompareStoreFloatBitwise(whole, 1, 2); //! error: FloatBitwise
    WaveActiveBitAnd(real); //! error: WaveActiveBitAnd
    pack_clamp_s8(id); //! error: pack_clamp_s8
    real = 1.0f16; //! error: -enable-16bit-types
}
