// Arguments are deduced, and an explicit specialisation replaces the pattern.
//! expect u0 = float 6 -1 9 40
RWStructuredBuffer<float> results : register(u0);
template <typename T> T twice(T value) { return value + value; }
template <> uint twice<uint>(uint value) { return 40; }
template <typename T, int N> T last(vector<T, N> value) { return value[N - 1]; }
template <int Step> int advance(int value) { return value + Step; }

[numthreads(1, 1, 1)]
void main() {
    results[0] = twice(3.0f);
    results[1] = last(int3(1, 2, -1));
    results[2] = advance<4>(5);
    results[3] = twice(1u);
}
