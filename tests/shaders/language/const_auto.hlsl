// A `const auto` variable is a constant.
//! flags -HV 202x
//! expect u0 = 3
RWStructuredBuffer<int> results : register(u0);

static const auto COUNT = 3;

[numthreads(1, 1, 1)]
void main() {
    int values[COUNT] = {1, 2, 3};
    results[0] = values[COUNT - 1];
}
