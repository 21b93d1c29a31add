// Statics are initialised once for each thread, globals in order and locals on first use.
//! buffer t1 = 4
//! expect u0 = 8 9 0
RWStructuredBuffer<int> results : register(u0);
StructuredBuffer<int> inputs : register(t1);
static int first = inputs[0];
static int second = first * 2;
static int untouched;
int next() {
    static int counter = second;
    return counter++;
}

[numthreads(1, 1, 1)]
void main() {
    results[0] = next();
    results[1] = next();
    results[2] = untouched;
}
