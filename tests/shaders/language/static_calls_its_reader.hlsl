// A static's initialiser may call a method that mentions the static, which is zero until then.
//! buffer t1 = 5
//! expect u0 = 25 9
RWStructuredBuffer<int> results : register(u0);
StructuredBuffer<int> inputs : register(t1);

struct Squarer {
    int unused;
    int square(int x);
};

static Squarer squarer;
static int early = squarer.square(inputs[0]);
static int late = squarer.square(3);

int Squarer::square(int x) {
    int sum = late;
    return sum + x * x;
}

[numthreads(1, 1, 1)]
void main() {
    results[0] = early;
    results[1] = late;
}
