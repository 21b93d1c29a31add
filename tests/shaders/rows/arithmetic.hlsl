// Functions of floats, on values that are known only at run time.
//! buffer t1 = float 0.5 2 -3 0
//! tolerance 1e-3
//! expect u0 = float,
#include "../results.hlsli"
StructuredBuffer<float> inputs : register(t1);

[numthreads(1, 1, 1)]
void main() {
    float x = inputs[0], two = inputs[1], negative = inputs[2], zero = inputs[3];
    source_mark();
    put_all(min(float2(x, negative), 0.25));                    //! 0.25 -3,
    put_all(max(float2(x, negative), 0.25));                    //! 0.5 0.25,
    put(min(int(negative), 1));                                 //! -3,
    put(min(uint(int(negative)), 1u));                          //! 1,
    put(max(int(negative), 1));                                 //! 1,
    put(exp2(negative));                                        //! 0.125,
    put(log(two));                                              //! 0.693147,
    put(cos(x));                                                //! 0.877583,
    put(tan(x));                                                //! 0.546302,
    put(asin(x));                                               //! 0.523599,
    put(acos(x));                                               //! 1.047198,
    put(atan(negative));                                        //! -1.249046,
    put(sinh(two));                                             //! 3.626860,
    put(cosh(two));                                             //! 3.762196,
    put(radians(90 * two));                                     //! 3.141593,
    put_all(isnormal(float3(x, zero, negative)));               //! 1 0 1,
    put_all(refract(float2(0.6, -0.8), float2(0, 1), x));       //! 0.3 -0.953939,
    put_all(refract(float2(0.6, -0.8), float2(0, 1), two));     //! 0 0,
    put_all(dst(float4(7, two, x, 7), float4(9, 4, 9, 5)));     //! 1 8 0.5 5,
    put_all(D3DCOLORtoUBYTE4(float4(x, zero, 1, x / 2)));       //! 255 0 127 63
}
