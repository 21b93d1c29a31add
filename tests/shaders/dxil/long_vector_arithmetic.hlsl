// Operators and intrinsics on long vectors, which DXIL keeps whole.
//! compile cs_6_9 main
//! flags -enable-16bit-types
//! buffer t1 = float 1 -2 3 -4 5 6.5  2 2 2 8 8 0.5
//! tolerance 0.002
//! lists fmul fast <6 x float>
//! lists dx.op.dot.v6f32
//! lists dx.op.vectorReduce.v6i1
//! lists dx.op.unaryBits.v6i32
//! lists dx.op.isSpecialFloat.v6f16
//! lists dx.op.isSpecialFloat.f16
#include "../results.hlsli"
typedef vector<float, 6> Floats;
typedef vector<int, 6> Ints;
typedef vector<uint, 6> Uints;
StructuredBuffer<Floats> inputs : register(t1);

[numthreads(1, 1, 1)]
void main() {
    Floats a = inputs[0], b = inputs[1];
    Ints i = (Ints)a, j = (Ints)b;
    //! expect u0 = float,
    put_all(a * b + 1);                         //! 3 -3 7 -31 41 4.25,
    put_all(-a / b);                            //! -0.5 1 -1.5 0.5 -0.625 -13,
    put_all(i % 3 - (j << 1));                  //! -3 -6 -4 -17 -14 0,
    put_all(~i & 6 ^ j >> 1);                   //! 7 1 5 6 6 0,
    put_all(select(a > b, a, b));               //! 2 2 3 8 8 6.5,
    put_all(a[0] > 0 ? b : a);                  //! 2 2 2 8 8 0.5,
    put_all(and(!(i < 0), j != 8));             //! 1 0 1 0 0 1,
    put_all(clamp(a, -1, b));                   //! 1 -1 2 -1 5 0.5,
    put_all(abs(i) + sign(a));                  //! 2 1 4 3 6 7,
    put_all(pow(b, 3) + sqrt(b * b));           //! 10 10 10 520 520 0.625,
    put_all(lerp(a, b, 0.5) + step(b, a));      //! 1.5 0 3.5 2 6.5 4.5,
    put_all(fmod(a, b));                        //! 1 0 1 -4 5 0,
    put_all(firstbithigh((Uints)j + 1));        //! 1 1 1 3 3 0,
    put_all(countbits((Uints)i));               //! 1 31 2 30 2 2,
    put_all(f16tof32(f32tof16(a)));             //! 1 -2 3 -4 5 6.5,
    put_all(asfloat(asuint(a) ^ 0x80000000));   //! -1 2 -3 4 -5 -6.5,
    put_all(fma((vector<double, 6>)a, 2, 1));   //! 3 -3 7 -7 11 14,
    put_all((vector<int64_t, 6>)i << 40 >> 39); //! 2 -4 6 -8 10 12,
    put_all(isinf((vector<half, 6>)b * 9000));  //! 0 0 0 1 1 0,
    put(isnan(sqrt((half)a[1])));               //! 1,
    put(dot(a, b));                             //! 15.25,
    put(mul(i, j));                             //! 12,
    put(dot((vector<half, 6>)b, 2));            //! 45,
    put(length(b));                             //! 11.8427,
    put(any(a > 6));                            //! 1,
    put(any(a > 7));                            //! 0,
    put(all(a));                                //! 1,
    put(all(j));                                //! 0,
    Uints low, high;
    asuint((vector<double, 6>)a, low, high);
    put_all(asdouble(low, high));               //! 1 -2 3 -4 5 6.5
}
