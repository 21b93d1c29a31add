// HLSL 2016 multiplies small whole powers out, so their bases may be negative.
//! flags -HV 2016
//! buffer t1 = float -2
//! expect u0 = float 1 -2 -8 -32 -0.5 0.25 -128 128
RWStructuredBuffer<float> results : register(u0);
StructuredBuffer<float> inputs : register(t1);

float raise(float x, float power) { return pow(x, power); }

[numthreads(1, 1, 1)]
void main() {
    float x = inputs[0];
    results[0] = pow(x, 0);
    results[1] = pow(x, 1);
    results[2] = raise(x, 3);
    results[3] = pow(x, 5);
    results[4] = pow(x, -1);
    results[5] = pow(x, -2);
    float2 pair = pow(float2(x, -x), 7);
    results[6] = pair.x;
    results[7] = pair.y;
}
