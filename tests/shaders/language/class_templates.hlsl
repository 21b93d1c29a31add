// Recursion, partial specialisation and default arguments.
//! expect u0 = 120 0 1 7
RWStructuredBuffer<int> results : register(u0);
template <int N> struct Factorial { static const int value = N * Factorial<N - 1>::value; };
template <> struct Factorial<0> { static const int value = 1; };
template <typename A, typename B> struct Same { static const bool value = false; };
template <typename A> struct Same<A, A> { static const bool value = true; };
template <typename T, int N = 2> struct Row {
    T items[N];
    T ends() { return items[0] + items[N - 1]; }
};

[numthreads(1, 1, 1)]
void main() {
    Row<int> row = {3, 4};
    results[0] = Factorial<5>::value;
    results[1] = Same<int, uint>::value;
    results[2] = Same<float2, vector<float, 2> >::value;
    results[3] = row.ends();
}
