// Outside pixel shaders no lane is a helper.
//! expect u0 = 7
RWStructuredBuffer<int> results : register(u0);

[numthreads(1, 1, 1)]
void main() {
    results[0] = IsHelperLane() ? 1 : 7;
}
