// Exponentials and trigonometry.
//! buffer t1 = float 0.5
//! tolerance 1e-3
//! expect u0 = float 1.6487 -1 -0.30103 0.125 1.41421 0.47943 0.87758 2.67795 0.46212 28.648 4
RWStructuredBuffer<float> results : register(u0);
StructuredBuffer<float> inputs : register(t1);

[numthreads(1, 1, 1)]
void main() {
    float x = inputs[0], sine, cosine;
    sincos(x, sine, cosine);
    results[0] = exp(x);
    results[1] = log2(x);
    results[2] = log10(x);
    results[3] = pow(x, 3);
    results[4] = rsqrt(x);
    results[5] = sine;
    results[6] = cosine;
    results[7] = atan2(x, -1);
    results[8] = tanh(x);
    results[9] = degrees(x);
    results[10] = ldexp(x, 3);
}
