// To a template, `const` and references are part of a type. __decltype is the one way to a reference.
//! expect u0 = 0 1 1 0  1 2 3 4  1 4 2 2  0 1 1  7 7  0 1 1 0
RWStructuredBuffer<uint> results : register(u0);

template <typename T> struct IsConst { static const uint value = 0; };
template <typename T> struct IsConst<const T> { static const uint value = 1; };
template <typename T> struct Bare { using type = T; };
template <typename T> struct Bare<const T> { using type = T; };

static float cells[1];
static const float fixed[1] = {1};
template <typename T> struct Kind { static const uint value = 0; };
template <> struct Kind<float> { static const uint value = 1; };
template <> struct Kind<const float> { static const uint value = 2; };
template <> struct Kind<__decltype(cells[0])> { static const uint value = 3; };
template <> struct Kind<__decltype(fixed[0])> { static const uint value = 4; };

struct Holder { float field; static const float constant = 2; };

// A parameter's own const is no part of what is deduced.
template <typename T> uint deduced(const T value) { return IsConst<T>::value; }
template <typename T, uint N> T sum(const T values[N]) { T total = 0; for (uint i = 0; i < N; i++) total += values[i]; return total; }

[numthreads(1, 1, 1)]
void main() {
    float plain = 0;
    const float constant = 0;
    Holder holder;
    const uint list[2] = {3, 4};
    uint values[] = {
        IsConst<int>::value, IsConst<const int>::value, IsConst<const int[2]>::value,
        IsConst<Bare<const float3>::type>::value,

        Kind<__decltype(plain)>::value, Kind<__decltype(constant)>::value,
        Kind<__decltype((plain))>::value, Kind<__decltype((constant))>::value,

        Kind<__decltype(holder.field)>::value, Kind<__decltype(holder.constant)>::value,
        Kind<__decltype(Holder::constant)>::value, Kind<const __decltype(plain + 1)>::value,

        deduced(constant), !__is_same(const int, int), !IsConst<__decltype((constant))>::value,
        sum(list), (__decltype(list[0] + 0))7,

        // dxc's own is lenient about its second type alone.
        std::is_same<const int, int>::value, std::is_same<int, const int>::value,
        std::is_same<float, __decltype(cells[0])>::value, std::is_same<float, __decltype(fixed[0])>::value};
    for (uint i = 0; i < 21; i++)
        results[i] = values[i];
}
