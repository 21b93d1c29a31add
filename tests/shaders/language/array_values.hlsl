// Arrays are values: assigned, returned and indexed at run time in every dimension.
//! buffer t1 = 1 2
//! expect u0 = 6 60 3
RWStructuredBuffer<int> results : register(u0);
StructuredBuffer<int> inputs : register(t1);
typedef int Row[3];
static const int table[2][3] = {1, 2, 3, 4, 5, 6};
Row scaled(Row row) {
    for (int i = 0; i < 3; i++)
        row[i] *= 10;
    return row;
}

[numthreads(1, 1, 1)]
void main() {
    int copy[2][3] = table;
    copy[0] = scaled(copy[inputs[0]]);
    results[0] = copy[inputs[0]][inputs[1]];
    results[1] = copy[0][inputs[1]];
    results[2] = table[0][inputs[1]];
}
