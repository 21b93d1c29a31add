// Each way to round, on a negative half.
//! buffer t1 = float -2.5
//! expect u0 = float -3 -2 -2 -2 0.5 -0.5 -0.5 -2 -1
RWStructuredBuffer<float> results : register(u0);
StructuredBuffer<float> inputs : register(t1);

[numthreads(1, 1, 1)]
void main() {
    float x = inputs[0], whole;
    results[0] = floor(x);
    results[1] = ceil(x);
    results[2] = trunc(x);
    results[3] = round(x);
    results[4] = frac(x);
    results[5] = fmod(x, 2);
    results[6] = modf(x, whole);
    results[7] = whole;
    results[8] = sign(x);
}
