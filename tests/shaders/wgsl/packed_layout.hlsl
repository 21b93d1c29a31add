// No WGSL struct has a float3 at offset 4, or a matrix whose two-lane rows are 16 bytes apart.
//! buffer b1 = float 1 2 3 4  5 6 _ _  7 8 _ _  9 _ _ _  10 _ _ _
//! buffer u2 = float 1 2 3 4  5 6 7 8
//! buffer t3 = 1
//! expect u0 = float 2 4 7 10 8
//! expect u2 = float 1 2 3 4  5 2 3 4
struct Item {
    float weight;
    float3 place;
};
cbuffer Constants : register(b1) {
    Item item;
    row_major float2x2 turn;
    float spaced[2];
};
RWStructuredBuffer<float> results : register(u0);
RWStructuredBuffer<Item> items : register(u2);
StructuredBuffer<int> inputs : register(t3);

[numthreads(1, 1, 1)]
void main() {
    int one = inputs[0];
    results[0] = item.place.x;
    results[1] = item.place[one + 1];
    results[2] = turn[one][0];
    results[3] = spaced[one];
    results[4] = items[one].place.z;
    items[one].place = item.place;
}
