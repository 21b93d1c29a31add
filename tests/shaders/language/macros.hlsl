// Pasting, variable arguments, predefined macros and -D.
//! flags -DSCALE=3
//! expect u0 = 12 18 2021 66
RWStructuredBuffer<int> results : register(u0);
#define JOIN(a, b) a##b
#define CALL(function, ...) function(__VA_ARGS__)

[numthreads(1, 1, 1)]
void main() {
    results[0] = JOIN(1, 2);
    results[1] = CALL(max, 4, 6) * SCALE;
#if __SHADER_TARGET_STAGE == __SHADER_STAGE_COMPUTE
    results[2] = __HLSL_VERSION;
#endif
    results[3] = __SHADER_TARGET_MAJOR * 10 + __SHADER_TARGET_MINOR;
}
