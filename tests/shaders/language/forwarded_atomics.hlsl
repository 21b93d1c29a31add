// A parameter reaches an atomic through a function whose body is checked after its caller's.
//! expect u0 = 11
RWStructuredBuffer<uint> results : register(u0);
groupshared uint total;

template <typename T> void add_one(inout T target) {
    InterlockedAdd(target, 1);
}

void add_ten(inout uint target);

void add_both(inout uint target) {
    add_one(target);
    add_ten(target);
}

void forward(inout uint target) {
    add_both(target);
}

void add_ten(inout uint target) {
    InterlockedAdd(target, 10);
}

[numthreads(1, 1, 1)]
void main() {
    total = 0;
    forward(total);
    results[0] = total;
}
