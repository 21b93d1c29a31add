// Each unknown name is reported once, with nothing following from it.
RWStructuredBuffer<int> results : register(u0);

[numthreads(1, 1, 1)]
void main() {
    int first = missing + 1; //! error: missing
    results[0] = first * 2;
    results[1] = absent(first); //! error: absent
}
