// For DXIL, HLSL 2016 multiplies small whole powers out, so their bases may be negative, and
// rounds a constant half away from zero.
//! flags -HV 2016
//! buffer t1 = float -2
//! dxil: expect u0 = float 1 -2 -8 -32 -0.5 0.25 -128 128 3 -1 -2
//! spirv: expect u0 = float _*8 2 _ -2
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
    results[8] = round(2.5);
    results[9] = round(float2(1, -0.5)).y;
    results[10] = round(x - 0.5);
}
