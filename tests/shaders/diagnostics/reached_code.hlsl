// The same is an error in code that remains.
RWStructuredBuffer<uint> results : register(u0);

[numthreads(1, 1, 1)]
void main() {
    if (results[0] == 0)
        abort(); //! error: 'abort' is not implemented
}
