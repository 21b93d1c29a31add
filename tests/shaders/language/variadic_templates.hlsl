// Packs of types, values, templates and parameters, with their deduction and expansion.
//! flags -HV 202x
//! buffer t1 = 5
#define RESULT int
#include "../results.hlsli"
StructuredBuffer<int> inputs : register(t1);

int sum() { return 0; }
template <typename T, typename... Rest> int sum(T first, Rest... rest) {
    return first + sum(rest...);
}
template <typename T> constexpr T largest(T only) { return only; }
template <typename T, typename... Rest> constexpr T largest(T first, Rest... rest) {
    return first > largest(rest...) ? first : largest(rest...);
}
template <typename... Ts> int sizes(Ts...) { return sum(sizeof(Ts)...) * 10 + sizeof...(Ts); }
template <typename... Ts> int nested(Ts... xs) { return sum((sum(xs...) * xs)...); }
template <typename... Ts> int below(int limit, Ts... xs) { return sum(limit < 9, xs < limit...); }
template <typename... Ts> void bump(inout Ts... xs) { int ignored[] = {0, xs++...}; }
template <typename T, int... Ns> int lanes(vector<T, Ns>... vs) { return sum(Ns * vs.x...); }

template <typename... Ts> struct Tuple {};
template <typename T, typename... Rest> struct Tuple<T, Rest...> {
    T head;
    Tuple<Rest...> tail;
};
template <typename A, typename B> struct Join;
template <typename... As, typename... Bs> struct Join<Tuple<As...>, Tuple<Bs...>> {
    using type = Tuple<As..., Bs...>;
};
template <typename... Ts> int length_of(Tuple<Ts...> tuple) { return sizeof...(Ts); }

template <typename T, T... Values> struct Sequence {};
template <int... Is> using Indices = Sequence<int, Is...>;
template <int N, int... Is> struct Count { using type = typename Count<N - 1, N - 1, Is...>::type; };
template <int... Is> struct Count<0, Is...> { using type = Indices<Is...>; };
template <int... Is> int3 squares(Indices<Is...>) { return int3(Is * Is...); }

template <typename... Ts> struct Caller {
    int call(Ts... xs, int scale);
};
template <typename... Ts> int Caller<Ts...>::call(Ts... ys, int scale) { return sum(ys...) * scale; }
template <template <typename...> class... Cs> int holders() { return sum(sizeof(Cs<int, int>)...); }

static_assert(largest(3, 9, 4) == 9, "folded");
static_assert(__is_same(Join<Tuple<int>, Tuple<>>::type, Tuple<int>), "joined");

[numthreads(1, 1, 1)]
void main() {
    int five = inputs[0], one = 1;
    put(sum(five, 2.5, true));           //! expect u0 = 8,
    put(sizes());                        //! 0,
    put(sizes(five, float3(1, 2, 3)));   //! 162,
    put(sizes<float2>(1, five));         //! 122,
    put(nested(1, five));                //! 36,
    put(below(4, 1, five, 3));           //! 3,
    bump(five, one);
    put(five * 10 + one);                //! 62,
    put(lanes(int2(1, 0), int4(5, 0, 0, 0))); //! 22,
    Join<Tuple<int>, Tuple<float, int2>>::type joined = {1, 2, 3, 4};
    put(joined.tail.tail.head.y);        //! 4,
    put(length_of(joined));              //! 3,
    Count<3>::type indices;
    put_all(squares(indices));           //! 0 1 4,
    Caller<int, float> caller;
    put(caller.call(1, 2, 10));          //! 30,
    put(holders<Tuple, Tuple>() == 2 * sizeof(Tuple<int, int>)); //! 1
}
