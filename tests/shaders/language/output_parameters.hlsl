// An inout argument is a place that is evaluated once, and copied in and out.
//! expect u0 = 21 1 2 1 8
RWStructuredBuffer<int> results : register(u0);
void bump(inout int value) { value++; }
void swap(inout int2 pair) { pair = pair.yx; }
void spoil(int copy[2], out int made) { copy[0] = 0; made = 8; }

[numthreads(1, 1, 1)]
void main() {
    int values[2] = {20, 30};
    int index = 0, made;
    bump(values[index++]);
    spoil(values, made);
    int3 v = {1, 5, 2};
    swap(v.xz);
    results[0] = values[0];
    results[1] = index;
    results[2] = v.x;
    results[3] = v.z;
    results[4] = made;
}
