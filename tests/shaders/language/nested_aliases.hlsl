// An alias template's instance is made once, however often others name it, and though it warns.
//! expect u0 = 7
RWStructuredBuffer<int> results : register(u0);

template <typename A, typename B> using First [[unknown]] = A; //! warning: unknown attribute
#define DOUBLE(name, inner) template <typename T> using name = First<inner<T>, inner<T> >;
#define TWICE(name, inner) DOUBLE(name##a, inner) DOUBLE(name, name##a)
#define FOUR_TIMES(name, inner) TWICE(name##b, inner) TWICE(name, name##b)
#define EIGHT_TIMES(name, inner) FOUR_TIMES(name##c, inner) FOUR_TIMES(name, name##c)

template <typename T> using Level0 = T;
EIGHT_TIMES(Level8, Level0)
EIGHT_TIMES(Level16, Level8)
EIGHT_TIMES(Level24, Level16)
EIGHT_TIMES(Level32, Level24)

[numthreads(1, 1, 1)]
void main() {
    Level32<int> value = 7;
    results[0] = value;
}
