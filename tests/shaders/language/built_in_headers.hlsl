// The built-in headers that suit every target.
//! buffer t1 = 1 2 3 4
#include <type_traits>
#include <vector_utils>
#include <enable_if>
#define RESULT int
#include "../results.hlsli"
StructuredBuffer<int4> inputs : register(t1);

template <typename T> typename hlsl::enable_if<hlsl::is_signed<T>::value, int>::type pick(T) { return 1; }
template <typename T> typename hlsl::enable_if<!hlsl::is_signed<T>::value, int>::type pick(T) { return 2; }

[numthreads(1, 1, 1)]
void main() {
    put_all(hlsl::slice<2>(inputs[0]));      //! expect u0 = 1 2,
    put_all(hlsl::slice<1, 3>(inputs[0]));   //! 2 3 4,
    put(pick(1.0f));                         //! 1,
    put(pick(1u));                           //! 2,
    put(hlsl::is_arithmetic<uint>::value);   //! 1,
    put(hlsl::is_arithmetic<float2>::value); //! 0
}
