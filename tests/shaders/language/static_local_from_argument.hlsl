// A static local keeps what the first call gave it, even if each call passes a constant.
//! expect u0 = 11 11
RWStructuredBuffer<int> results : register(u0);

struct Counter {
    int base;

    int first(int given) {
        static int kept = given;
        return base + kept;
    }
};

static Counter counter = {10};

[numthreads(1, 1, 1)]
void main() {
    results[0] = counter.first(1);
    results[1] = counter.first(2);
}
