// A constant that is exact folds to just that, so it survives being truncated.
//! expect u0 = 100 27 -8 16 5 3 1 1000000000 3 15 10 1024 1 0 4 5 13 180 2 48 3,
//! 9 49 1 1 1 1
RWStructuredBuffer<int> results : register(u0);
static const uint cells = pow(10, 2);

int square(float x) { return pow(x, 2); }

[numthreads(1, 1, 1)]
void main() {
    int values[] = {
        cells, pow(3.0, 3.0), pow(-2, 3), pow(-2.0f, 4), pow(25, 0.5), pow(81, 0.25), pow(0, 0),
        pow(10, 9), log10(1000), log10(1e15), log2(1024), exp2(10), exp(0), log(1), rsqrt(0.0625),
        length(float2(3, 4)), distance(float2(1, 1), float2(6, 13)), degrees(acos(-1.0)),
        fmod(17, 5), ldexp(3, 4), log10(float2(10, 1000)).y,
        square(3), square(-7), pow(10, 2) == 100, pow(10, -2) == 0.01, log(0) < -1e30, exp(1000) > 1e30,
    };
    for (int i = 0; i < 27; i++)
        results[i] = values[i];
}
