// Literal expressions are evaluated at 64 bits before they take a type.
//! expect u0 = float 1024 8 255 3 3.5 1 65
RWStructuredBuffer<float> results : register(u0);

[numthreads(1, 1, 1)]
void main() {
    results[0] = (1 << 40) >> 30;
    results[1] = 010;
    results[2] = 0xFFu;
    results[3] = 7 / 2;
    results[4] = 7 / 2.;
    results[5] = (16777216.0 + 1.0) - 16777216.0;
    results[6] = 'A';
}
