// Integer, boolean and one-row matrices in a storage buffer.
//! flags -fvk-use-scalar-layout
//! buffer t1 = 1 2 3 4  0 7  float 8 9
//! expect u0 = 4 1 9
struct Item { row_major int2x2 whole; bool2 flags; float1x2 row; };
RWStructuredBuffer<int> results : register(u0);
StructuredBuffer<Item> inputs : register(t1);

[numthreads(1, 1, 1)]
void main() {
    Item item = inputs[0];
    results[0] = item.whole[1][1];
    results[1] = item.flags.x + item.flags.y;
    results[2] = int(item.row[0][1]);
}
