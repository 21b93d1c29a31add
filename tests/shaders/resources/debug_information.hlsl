// Debug information leaves the result alone.
//! flags -Zi
//! buffer t1 = 4
//! expect u0 = 10
RWStructuredBuffer<int> results : register(u0);
StructuredBuffer<int> inputs : register(t1);
int triangular(int count) {
    int sum = 0;
    while (count > 0)
        sum += count--;
    return sum;
}

[numthreads(1, 1, 1)]
void main() {
    results[0] = triangular(inputs[0]);
}
