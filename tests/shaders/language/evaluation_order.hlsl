// Increments yield the old or the new value, and assignments and commas chain.
//! expect u0 = 1 3 8 9 8
RWStructuredBuffer<int> results : register(u0);

[numthreads(1, 1, 1)]
void main() {
    int a = 1, b, c;
    results[0] = a++;
    results[1] = ++a;
    b = c = 4;
    results[2] = b + c;
    results[3] = (b++, b + c);
    a *= 2.5;
    results[4] = a + 1;
}
