// An array parameter without a size takes its argument's, and is still a copy.
//! expect u0 = 12 5
RWStructuredBuffer<int> results : register(u0);

int bump(int items[]) {
    items[0] += items[1];
    return items[0];
}

[numthreads(1, 1, 1)]
void main() {
    int items[2] = {5, 7};
    results[0] = bump(items);
    results[1] = items[0];
}
