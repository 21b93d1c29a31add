// Without 16-bit types, half and the minimum-precision types take four bytes.
//! buffer u0 = float 1.5 2 int -3
//! expect u0 = float 3 3.5 int -9
struct Mixed { min16float a; half b; min16int c; };
RWStructuredBuffer<Mixed> results : register(u0);

[numthreads(1, 1, 1)]
void main() {
    Mixed old = results[0];
    results[0].a = old.a * 2;
    results[0].b += old.a;
    results[0].c *= 3;
}
