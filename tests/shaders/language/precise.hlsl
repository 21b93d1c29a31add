// A precise sum is not reassociated, so the small term is lost.
//! buffer t1 = float 1e20 1
//! expect u0 = float 0
RWStructuredBuffer<float> results : register(u0);
StructuredBuffer<float> inputs : register(t1);

[numthreads(1, 1, 1)]
void main() {
    float big = inputs[0];
    precise float lost = (big + inputs[1]) - big;
    results[0] = lost;
}
