// A literal and a variable deduce different types, so any other overload is chosen first.
//! buffer t1 = 7
//! expect u0 = 2 2 1 1 4 1
RWStructuredBuffer<int> results : register(u0);
StructuredBuffer<int> inputs : register(t1);
template <typename T> int which(T a, T b) { return 1; }
int which(float a, float b) { return 2; }
template <typename T> int pair(T a, T b) { return 3; }
template <typename T, typename U> int pair(T a, U b) { return 4; }

[numthreads(1, 1, 1)]
void main() {
    int n = inputs[0];
    results[0] = which(1, n);
    results[1] = which(n, 1);
    results[2] = which(1, 2);
    results[3] = which(n, n);
    results[4] = pair(1, n);
    results[5] = which<int>(1, n);
}
