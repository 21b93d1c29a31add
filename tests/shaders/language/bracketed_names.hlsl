// What macros leave behind: a name in brackets where it is declared, and an empty attribute.
#define RESULT int
#include "../results.hlsli"
#define DECLARE(type, name) type(name)
#define UNROLL

struct Pair {
    DECLARE(int, first);
    DECLARE(globallycoherent int, second); //! warning: is ignored on a field
};
DECLARE(static int, step) = 2;

int(twice)(DECLARE(int, value)) {
    return value * step;
}

[numthreads(1, 1, 1)]
void main() {
    Pair pair = {3, 4};
    int sum = 1;
    [UNROLL] for (int i = 0; i < 2; i++) {
        DECLARE(int, sum) = 50;
        pair.first += sum;
    }
    put(sum);               //! expect u0 = 1,
    put(twice(pair.first)); //! 206
}
