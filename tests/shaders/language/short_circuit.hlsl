// From HLSL 2021, logical operators and ?: evaluate only what they need.
//! expect u0 = 1 1
RWStructuredBuffer<int> results : register(u0);
static int calls = 0;
bool note(bool value) { calls++; return value; }

[numthreads(1, 1, 1)]
void main() {
    results[0] = note(true) || note(true) ? 1 : note(false);
    results[1] = calls;
}
