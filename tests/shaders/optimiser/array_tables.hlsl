// An array that is filled with constants is a table, however it is passed on.
//! dxil: omits alloca
//! buffer t1 = 5
//! expect u0 = 26
RWStructuredBuffer<int> results : register(u0);
StructuredBuffer<int> at : register(t1);

int pick(int values[8], int index) {
    return values[index];
}

[numthreads(1, 1, 1)]
void main() {
    int squares[8];
    [unroll] for (int i = 0; i < 8; i++)
        squares[i] = i * i + 1;
    results[0] = pick(squares, at[0]);
}
