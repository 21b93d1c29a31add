// For a test of one thread that states each result beside its line: `put` appends to u0.
#ifndef RESULT
#define RESULT float
#endif
RWStructuredBuffer<RESULT> results : register(u0);
static uint result_count = 0;

void put(RESULT value) {
    results[result_count++] = value;
}
template <typename T, int N> void put_all(vector<T, N> values) {
    for (int i = 0; i < N; i++)
        put(RESULT(values[i]));
}
template <int ROWS, int COLUMNS> void put_rows(matrix<float, ROWS, COLUMNS> values) {
    for (int i = 0; i < ROWS; i++)
        put_all(values[i]);
}
#undef RESULT
