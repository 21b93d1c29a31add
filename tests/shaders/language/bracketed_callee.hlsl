// A macro that brackets its parameters can call the function that it is given.
//! buffer t1 = 5
//! expect u0 = 10 float 2.5 int 6 8 4 105 7
RWStructuredBuffer<int> results : register(u0);
StructuredBuffer<int> inputs : register(t1);

#define APPLY(function, value) ((function)(value))
#define TWICE(function, value) APPLY((function), APPLY((function), value))

int scale(int value) { return value * 2; }
float scale(float value) { return value / 2; }

namespace steps {
int next(int value) { return value + 1; }
}

template <int N> int add(int value) { return value + N; }
template <typename T> T previous(T value) { return value - 1; }

struct Offset {
    int amount;
    int operator()(int value) { return value + amount; }
};

[numthreads(1, 1, 1)]
void main() {
    Offset offset = {100};
    results[0] = APPLY(scale, inputs[0]);
    results[1] = asint(APPLY(scale, (float)inputs[0]));
    results[2] = APPLY(steps::next, inputs[0]);
    results[3] = APPLY(add<3>, inputs[0]);
    results[4] = APPLY(previous, inputs[0]);
    results[5] = APPLY(offset, inputs[0]);
    results[6] = TWICE(steps::next, inputs[0]);
}
