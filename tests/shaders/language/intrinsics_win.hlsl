// A function named like an intrinsic is called only where the intrinsic cannot be.
//! expect u0 = float 2 0.25 44 55 66 77 88
RWStructuredBuffer<float> results : register(u0);

float abs(float x) { return 11; }
float max(float a, float b, float c) { return 44; }
namespace own {
float frac(float x) { return 55; }
float unqualified(float x) { return frac(x); }
}
float tex2D(float2 uv) { return 77; }
struct Pair { float a, b; };
float select(bool first, Pair a, Pair b) { return 88; }
struct Wave {
    float sin(float x) { return 66; }
    float height(float x) { return sin(x); }
};

[numthreads(1, 1, 1)]
void main() {
    Wave wave;
    results[0] = abs(-2.0f);
    results[1] = own::unqualified(1.25);
    results[2] = max(1, 2, 3);
    results[3] = own::frac(1.25);
    results[4] = wave.height(0);
    results[5] = tex2D(0);
    results[6] = select(true, (Pair)0, (Pair)1);
}
