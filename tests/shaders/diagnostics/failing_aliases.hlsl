// Each level fails twice as often as the one inside it, while a call tries a template.
template <typename A, typename B> using First = A;
#define DOUBLE(name, inner) template <typename T> using name = First<inner<T>, inner<T> >;
#define TWICE(name, inner) DOUBLE(name##a, inner) DOUBLE(name, name##a)
#define FOUR_TIMES(name, inner) TWICE(name##b, inner) TWICE(name, name##b)
#define EIGHT_TIMES(name, inner) FOUR_TIMES(name##c, inner) FOUR_TIMES(name, name##c)
#define LEVELS EIGHT_TIMES(Level8, Level0) EIGHT_TIMES(Level16, Level8) EIGHT_TIMES(Level24, Level16)

template <typename T> using Level0 = typename T::missing; LEVELS //! error: expansions of alias templates
template <typename T> Level24<T> read(T value) { return value; }

[numthreads(1, 1, 1)]
void main() {
    read(1);
}
