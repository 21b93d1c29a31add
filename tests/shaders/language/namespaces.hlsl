// Lookup goes outward, and qualification, typedefs and using reach the rest.
//! expect u0 = 21 2 3
RWStructuredBuffer<int> results : register(u0);
static const int value = 1;
namespace outer {
static const int value = 2;
namespace inner {
int both() { return value * 10 + ::value; }
}
typedef int Triple[3];
}
using Pair = vector<int, 2>;

[numthreads(1, 1, 1)]
void main() {
    using namespace outer::inner;
    outer::Triple triple = {1, 2, 3};
    results[0] = both();
    results[1] = Pair(1, outer::value).y;
    results[2] = triple[2];
}
