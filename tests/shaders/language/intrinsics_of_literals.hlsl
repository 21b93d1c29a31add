// A function of integer literals is a float's, and with a float literal it keeps 64 bits.
//! expect u0 = 16777216 1 485165184 1000 16777217
RWStructuredBuffer<int> results : register(u0);

[numthreads(1, 1, 1)]
void main() {
    results[0] = floor(16777217);
    results[1] = tanh(10);
    results[2] = exp(20);
    results[3] = rcp(1e-3);
    results[4] = abs(16777217);
}
