// Enumerators count on from the last, and a scoped enum converts by a cast.
//! expect u0 = 6 8 1
RWStructuredBuffer<int> results : register(u0);
enum Plain { FIRST = 5, SECOND };
enum class Mode : uint { Off, On = 1 << 3 };

[numthreads(1, 1, 1)]
void main() {
    Mode mode = Mode::On;
    results[0] = SECOND;
    results[1] = (int)mode;
    results[2] = mode != Mode::Off;
}
