// [noinline] keeps a function that takes scalars and arrays of them. It shares statics, groupshared
// memory and resources with its callers. Any other is inlined, where dxc fails.
//! buffer t1 = 3 4
//! expect u0 = 30 40 2 7 8 3 4 3 8 16 5 1 6
//! lists define internal i32 @"\\01\?scale@@YAHH@Z"\(i32[^)]*\) #
//! lists attributes #\d+ = \{ noinline \}
//! lists define internal void @"\\01\?divide@@
//! lists define internal void @"\\01\?swapped@@
//! lists define internal i32 @"\\01\?times@@YAHH@Z\.0"
//! omits define.*\?(sum|first|load|main)@
RWStructuredBuffer<int> results : register(u0);
StructuredBuffer<int> inputs : register(t1);

static int calls = 0;
groupshared int shared_value;

[noinline] int scale(int x) {
    calls++;
    return 10 * x;
}

[noinline] void divide(inout int x, out bool is_odd) {
    is_odd = x & 1;
    x /= 2;
    shared_value += scale(x) / 10;
}

typedef int Two[2];
[noinline] Two swapped(Two pair) {
    Two result = {pair[1], pair[0]};
    return result;
}

template <int N> [noinline] int times(int x) { return N * x; }

struct Box { int first_value; };
[noinline] int sum(int2 v) { return v.x + v.y; }
[noinline] int first(Box box) { return box.first_value; }
[noinline] int load(StructuredBuffer<int> from) { return from[1]; }

[noinline] [numthreads(1, 1, 1)]
void main() {
    results[0] = scale(inputs[0]);
    results[1] = scale(inputs[1]);
    results[2] = calls;
    results[3] = sum(int2(inputs[0], inputs[1]));
    Box box = {2 * load(inputs)};
    results[4] = first(box);
    Two pair = {inputs[1], inputs[0]}, other = swapped(pair);
    results[5] = other[0];
    results[6] = other[1];
    results[7] = pair[1];
    results[8] = times<2>(inputs[1]);
    results[9] = times<4>(inputs[1]);
    int parts[2] = {0, 11};
    bool is_odd;
    shared_value = 1;
    divide(parts[inputs[0] & 1], is_odd);
    results[10] = parts[1];
    results[11] = is_odd;
    results[12] = shared_value;
}
