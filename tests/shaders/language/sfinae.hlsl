// A signature that fails to substitute leaves the overload set.
//! expect u0 = 1 2
RWStructuredBuffer<int> results : register(u0);
template <bool Condition> struct When {};
template <> struct When<true> { using type = int; };
template <typename T> typename When<sizeof(T) == 4>::type words(T value) { return 1; }
template <typename T> typename When<sizeof(T) == 8>::type words(T value) { return 2; }

[numthreads(1, 1, 1)]
void main() {
    results[0] = words(1.0f);
    results[1] = words(int2(1, 2));
}
