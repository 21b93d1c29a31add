// A function that can end without its value is reported at its closing brace.
//! flags -WX
RWStructuredBuffer<int> results : register(u0);
int half_done(int value) {
    if (value > 0)
        return 1;
} //! error: return

[numthreads(1, 1, 1)]
void main() {
    results[0] = half_done(results[1]);
}
