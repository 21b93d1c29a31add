// Functions that stay functions take their own variables by pointer, and are inlined where the
// object is a global.
//! flags -fwgsl-keep-functions
//! buffer t1 = 3 4
//! expect u0 = 7 4 3 10 25 4
RWStructuredBuffer<int> results : register(u0);
StructuredBuffer<int> inputs : register(t1);

struct Counter {
    int total;
    void add(int amount) { total += amount; }
    void add_twice(int amount) { add(amount); add(amount); }
};

static Counter everything = {2};

int sum(int a, int b) { return a + b; }
int square(int a) { return a * a; }
void swap(inout int a, inout int b) { int held = a; a = b; b = held; }
int second_of(StructuredBuffer<int> numbers) { return numbers[1]; }

[numthreads(1, 1, 1)]
void main() {
    int pair[2] = {inputs[0], inputs[1]};
    results[0] = sum(pair[0], pair[1]);
    swap(pair[0], pair[1]);
    results[1] = pair[0];
    results[2] = pair[1];
    everything.add_twice(pair[0]);
    results[3] = everything.total;
    results[4] = sum(square(pair[0]), square(pair[1]));
    results[5] = second_of(inputs);
}
