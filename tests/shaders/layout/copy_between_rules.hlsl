// A struct copied from a constant buffer to a storage buffer is laid out again.
//! spirv: buffer b1 = 1 _*3  2 _*3  9 _*3
//! dxil: buffer b1 = 1 _*3  2 9
//! expect u0 = 1 2 1
struct Item { int values[2]; bool flag; };
RWStructuredBuffer<Item> results : register(u0);
cbuffer Source : register(b1) { Item item; };

[numthreads(1, 1, 1)]
void main() {
    Item copy = item;
    copy.flag = !!copy.flag;
    results[0] = copy;
}
