// Constants, read-only buffers and repeated lanes cannot be assigned.
StructuredBuffer<int> inputs : register(t1);

[numthreads(1, 1, 1)]
void main() {
    const int fixed = 1;
    int2 pair = 0;
    fixed = 2; //! error:
    inputs[0] = 3; //! error:
    pair.xx = int2(4, 5); //! error:
}
