// Converting an argument costs more than giving it to a narrower parameter, and a splat costs least.
//! expect u0 = 2 1 2 1 1
RWStructuredBuffer<int> results : register(u0);

int pair(float a, float b) { return 1; }
int pair(int a, int b) { return 2; }
int flag(bool a) { return 1; }
int flag(float a) { return 2; }
int wide(double a) { return 1; }
int wide(float4 a) { return 2; }
int mixed(int3 a, int3 b) { return 1; }
int mixed(float3 a, float3 b) { return 2; }
int signs(int a) { return 1; }
int signs(int64_t a) { return 2; }

[numthreads(1, 1, 1)]
void main(uint index : SV_GroupIndex) {
    results[0] = pair(1.0, 1);
    results[1] = flag(int(index));
    results[2] = wide(float(index));
    results[3] = mixed(int3(1, 2, 3), float(index));
    results[4] = signs(index);
}
