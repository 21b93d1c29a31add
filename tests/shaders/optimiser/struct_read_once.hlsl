// A struct that the source reads before a loop is not read in it, and its array is not copied.
//! spirv: omits OpPhi[\s\S]*OpAccessChain %\S+ %items
//! dxil: omits alloca
//! buffer t1 = 3 10
//! buffer t2 = 2 5 6 7
//! expect u0 = 0 10 20 7
struct Item { uint count, step; };
struct Table { uint pick, values[3]; };
RWStructuredBuffer<uint> results : register(u0);
StructuredBuffer<Item> items : register(t1);
StructuredBuffer<Table> tables : register(t2);

[numthreads(1, 1, 1)]
void main() {
    Item item = items[0];
    Table table = tables[0];
    if (item.step > 0)
        results[3] = table.values[table.pick];
    for (uint i = 0; i < item.count; i++)
        results[i] = i * item.step;
}
