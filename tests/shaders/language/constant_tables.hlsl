// Constants are found by position, among fields and among items of equal and unequal sizes.
//! expect u0 = 6 5 8 4
RWStructuredBuffer<int> results : register(u0);

struct Nothing {};
struct Base { int first; };
struct Mixed : Base { Nothing gap; int2 pair; Nothing end; };

static const int2 even[] = {int2(1, 2), int2(3, 4), int2(5, 6)};
static const int2 uneven[] = {1, int3(2, 3, 4), int2(5, 6)};
static const Mixed mixed[2] = {3, 4, 5, 6, 7, 8};

template <int N> int known() { return N; }

[numthreads(1, 1, 1)]
void main() {
    results[0] = known<even[2].y>();
    results[1] = known<uneven[2].x>();
    results[2] = known<mixed[1].pair.y>();
    results[3] = known<mixed[0].pair.x>();
}
