// The types that literals and bools take in `?:`, in deduction and under a suffix.
//! buffer t1 = 1
#define RESULT uint
#include "../results.hlsli"
StructuredBuffer<uint> inputs : register(t1);

template <typename T> struct Kind { static const uint value = 0; };
template <> struct Kind<int> { static const uint value = 1; };
template <> struct Kind<bool> { static const uint value = 2; };
template <> struct Kind<int64_t> { static const uint value = 3; };
template <typename T> uint kind(T value) { return Kind<T>::value; }

[numthreads(1, 1, 1)]
void main() {
    bool yes = inputs[0];
    put((yes ? 0xFFFFFFFF : 8) > 2);     //! expect u0 = 1,
    put(min(yes ? 0xFFFFFFFF : 1, 5));   //! 5,
    put(kind(yes & yes));                //! 1,
    put(kind(yes && yes));               //! 2,
    put(kind(1L));                       //! 1,
    put(kind(1LL));                      //! 3,
    put(0xFFFFFFFFL >> 28);              //! 15,
    put(uint("hi"[1]));                  //! 105
}
