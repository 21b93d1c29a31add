// constexpr variables and functions give constants wherever one is needed.
//! flags -HV 2026
//! buffer t1 = 5
#define RESULT int
#include "../results.hlsli"
StructuredBuffer<int> inputs : register(t1);

constexpr int factorial(int n) { return n <= 1 ? 1 : n * factorial(n - 1); }
constexpr int square(int n) { return n * n; }
constexpr uint groups(uint count, uint size = 4) {
    uint rounded = count + size - 1;
    if (size == 0)
        return 0;
    return rounded / size;
}
constexpr float2 swap(float2 v) { return v.yx; }
template <typename T> constexpr T larger(T a, T b) { return a > b ? a : b; }
template <int N> struct Number { static constexpr int value = N; };

struct Size {
    int width, height;
    constexpr int area() const { return width * height; }
};
constexpr Size doubled(Size size) {
    const Size result = {size.width * 2, size.height * 2};
    return result;
}

static int calls = 0;
constexpr int counted(int n) { return int2(calls++, n).y; }
constexpr int summed(int n) {
    int sum = 0;
    for (int i = 1; i <= n; i++)
        sum += i;
    return sum;
}

int constexpr SIX = factorial(3);
constexpr Size SIZE = {2, 3};
constexpr int TABLE[] = {square(2), square(3)};
static_assert(doubled(SIZE).area() == 24 && TABLE[1] == 9, "evaluated");

[numthreads(groups(3), 1, 1)]
void main() {
    int array[larger(SIX, 2)];
    constexpr auto swapped = swap(float2(1, 2));
    decltype(array) copy;
    put(sizeof(copy));                //! expect u0 = 24,
    put(Number<factorial(5)>::value); //! 120,
    put(swapped.x);                   //! 2,
    put(square(inputs[0]));           //! 25,
    put(larger(inputs[0], 7));        //! 7,
    put(TABLE[inputs[0] - 4]);        //! 9,
    put(doubled(SIZE).height);        //! 6,
    put(groups(9));                   //! 3,
    put(counted(8));                  //! 8,
    put(calls);                       //! 1,
    put(summed(4));                   //! 10
}
