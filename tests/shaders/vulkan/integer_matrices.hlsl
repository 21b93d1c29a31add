// A column-major matrix of integers is read and written whole, by rows and by components.
//! flags -fvk-use-dx-layout
//! buffer b1 = 1 4 _ _  2 5 _ _  3 6 _ _
//! buffer t2 = 1 0
//! expect u0 = 7  10 40 20 50 30 60   7  4 4 5 5 6 16   9  1 0 0 1 1 0
struct Item { int tag; int2x3 m; };
RWStructuredBuffer<Item> items : register(u0);
cbuffer Given : register(b1) { int2x3 given; };
StructuredBuffer<uint> indices : register(t2);

[numthreads(1, 1, 1)]
void main() {
    uint one = indices[0], zero = indices[1];
    Item item = {7, given * 10};
    items[0] = item;
    items[1] = items[0];
    items[1].m[zero] = given[one];
    items[1].m[1] = int3(given._21, given[one][one], given._23);
    InterlockedAdd(items[1].m[one][2], 10);
    items[2].tag = given[0].z + given._m12;
    items[2].m = given % 2;
}
