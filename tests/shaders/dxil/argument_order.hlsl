// For Direct3D, a call's last argument is evaluated first; a constructor's is not.
//! lists i32 0, i32 0, i32 21, i32 undef
//! lists i32 1, i32 0, i32 43, i32 undef
//! lists i32 2, i32 0, i32 5, i32 undef
RWStructuredBuffer<int> results : register(u0);

static int calls = 0;
int next() { return ++calls; }
int digits(int tens, int units) { return tens * 10 + units; }

[numthreads(1, 1, 1)]
void main() {
    results[0] = digits(next(), next());
    results[1] = mad(next(), 10, next());
    results[2] = int2(next(), next()).x;
}
