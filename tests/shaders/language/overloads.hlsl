// The closest overload wins, and default arguments fill the tail.
//! expect u0 = 1 2 3 4 123 153
RWStructuredBuffer<int> results : register(u0);
int which(int value) { return 1; }
int which(uint value) { return 2; }
int which(float value) { return 3; }
int which(float2 value) { return 4; }
int digits(int a, int b = 2, int c = 3) { return a * 100 + b * 10 + c; }

[numthreads(1, 1, 1)]
void main() {
    results[0] = which(int(1));
    results[1] = which(1u);
    results[2] = which(1.5f);
    results[3] = which(int2(1, 2));
    results[4] = digits(1);
    results[5] = digits(1, 5);
}
