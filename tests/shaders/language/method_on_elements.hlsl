// A method changes an array's element, shared memory and a buffer's element in place.
//! buffer u0 = 10 0
//! expect u0 = 11 7
struct Cell {
    int value;
    void bump() { value++; }
};
RWStructuredBuffer<Cell> results : register(u0);
groupshared Cell common;

[numthreads(1, 1, 1)]
void main(uint id : SV_DispatchThreadID) {
    Cell cells[2] = {1, 2};
    common.value = 3;
    cells[id + 1].bump();
    common.bump();
    results[0].bump();
    results[1].value = cells[1].value + common.value;
}
