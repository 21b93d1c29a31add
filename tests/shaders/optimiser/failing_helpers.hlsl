// What a helper has set before it fails is still there for its caller, whichever way that goes on.
//! buffer t1 = 0 1 2 5
//! dispatch 4 1 1
//! expect u0 = -1 10 20 125  0 0 0 126  -1 10 20 252
RWStructuredBuffer<int> results : register(u0);
StructuredBuffer<int> inputs : register(t1);

bool cube(int x, inout int value) {
    if (x == 0)
        return false;
    value = 10 * x;
    if (x < 3)
        return false;
    value = x * x * x;
    return true;
}

bool cube_and_count(int x, inout int value) {
    if (!cube(x, value))
        return false;
    value++;
    return true;
}

int double_or_rest(int x) {
    int value = -1;
    if (!cube_and_count(x, value))
        return value;
    return 2 * value;
}

[numthreads(1, 1, 1)]
void main(uint id : SV_DispatchThreadID) {
    int x = inputs[id], value = -1, other = 0;
    results[4 + id] = 0;
    if (cube(x, other))
        results[4 + id] = other + 1;
    cube(x, value);
    results[id] = value;
    results[8 + id] = double_or_rest(x);
}
