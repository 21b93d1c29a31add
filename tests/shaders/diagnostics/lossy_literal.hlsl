// A literal that changes value is a warning.
//! expect u0 = 2
RWStructuredBuffer<int> results : register(u0);

[numthreads(1, 1, 1)]
void main() {
    int whole = 2.5; //! warning: changes its value
    results[0] = whole;
}
