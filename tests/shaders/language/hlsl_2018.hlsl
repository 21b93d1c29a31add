// Before HLSL 2021, logical operators take vectors and a loop's variable outlives it.
//! flags -HV 2018
//! expect u0 = 1 0  1 4  3 3
RWStructuredBuffer<int2> results : register(u0);

[numthreads(1, 1, 1)]
void main() {
    bool2 mask = bool2(true, false);
    results[0] = mask && true;
    results[1] = mask ? int2(1, 2) : int2(3, 4);
    for (int i = 0; i < 3; i++) {}
    results[2] = i;
}
