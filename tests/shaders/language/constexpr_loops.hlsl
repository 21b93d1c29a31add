// A constexpr function may loop and change its own variables, and gives what it does at run time.
//! flags -HV 2026
//! buffer t1 = 10
#define RESULT int
#include "../results.hlsli"
StructuredBuffer<int> inputs : register(t1);

constexpr int bit_length(uint n) {
    int length = 0;
    do
        length++;
    while (n >>= 1);
    return length;
}

struct Table {
    int count;
    int primes[4];
};
constexpr Table primes_below(int limit) {
    Table table;
    table.count = 0;
    for (int n = 2; n < limit; ++n) {
        int i = 0;
        while (i < table.count && n % table.primes[i] != 0)
            i++;
        if (i < table.count)
            continue;
        table.primes[table.count++] = n;
    }
    return table;
}

constexpr int mixed(int n) {
    int3 v = 1;
    for (int i = 0, j = 5; n-- > 0; i++, j--) {
        switch (i) {
        default: v.y += 1.5; break;
        case 1: v.zx *= int2(2, 3);
        case 2: v[2] <<= 33; continue;
        case 7: return v.x * 10000 + v.y * 100 + v.z + j;
        }
    }
    return -1;
}

static_assert(bit_length(10) == 4 && primes_below(10).primes[3] == 7 && mixed(10) == 30606, "run");

[numthreads(1, 1, 1)]
void main() {
    int array[bit_length(255)];
    put(sizeof(array));                     //! expect u0 = 32,
    put(bit_length(inputs[0]));             //! 4,
    put(primes_below(inputs[0]).primes[3]); //! 7,
    put(mixed(inputs[0]));                  //! 30606,
    put(mixed(3));                          //! -1
}
