// Clamping, stepping and blending.
//! buffer t1 = float 0.25
//! expect u0 = float 1 0.5 1 0.15625 12.5 4 4
RWStructuredBuffer<float> results : register(u0);
StructuredBuffer<float> inputs : register(t1);

[numthreads(1, 1, 1)]
void main() {
    float x = inputs[0];
    results[0] = saturate(x * 8);
    results[1] = clamp(x, 0.5, 2);
    results[2] = step(0.25, x);
    results[3] = smoothstep(0, 1, x);
    results[4] = lerp(10, 20, x);
    results[5] = mad(x, 4, 3);
    results[6] = rcp(x);
}
