// A constant struct's bit-fields keep only their own bits, even when the struct is flattened.
//! expect u0 = 3 -1 1 -3
RWStructuredBuffer<int> results : register(u0);

struct Packed {
    uint low : 2;
    int high : 3;
};

static const Packed listed = {7, 15};
static const int listed_low = ((int2)listed).x;
static const int listed_high = ((int2)listed).y;

static const Packed splat = (Packed)5;
static const int splat_low = ((int2)splat).x;
static const int splat_high = ((int2)splat).y;

[numthreads(1, 1, 1)]
void main() {
    results[0] = listed_low;
    results[1] = listed_high;
    results[2] = splat_low;
    results[3] = splat_high;
}
