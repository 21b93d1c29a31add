// Folds nest towards their `...`.
//! flags -HV 2026
#define RESULT int
#include "../results.hlsli"

template <typename... Ts> int from_left(Ts... xs) { return (... - xs); }
template <typename... Ts> int from_right(Ts... xs) { return (xs - ...); }
template <typename... Ts> int from_first(Ts... xs) { return (100 - ... - (xs * 2)); }
template <typename... Ts> int from_last(Ts... xs) { return (xs - ... - 100); }
template <typename... Ts> void put_all(Ts... xs) { (put(xs), ...); }
template <typename... Ts> void put_shares(Ts... xs) { put_all((... + xs) / xs...); }
template <typename T> struct IsWord { static const bool value = sizeof(T) == 4; };
template <typename... Ts> struct AreWords { static const bool value = (IsWord<Ts>::value && ...); };
template <int... Ns> struct Sum { static const int value = (Ns + ... + 0); };

[numthreads(1, 1, 1)]
void main() {
    put(from_left(10, 3, 2));              //! expect u0 = 5,
    put(from_right(10, 3, 2));             //! 9,
    put(from_first(1, 2));                 //! 94,
    put(from_first());                     //! 100,
    put(from_last(1, 2));                  //! 99,
    put_all();
    put_all(7, 8);                         //! 7 8,
    put_shares(2, 4);                      //! 3 1,
    put(AreWords<int, float>::value);      //! 1,
    put(AreWords<int, float2>::value);     //! 0,
    put(AreWords<>::value);                //! 1,
    put(Sum<1, 2, 3>::value);              //! 6
}
