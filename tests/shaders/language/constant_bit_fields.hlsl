// A constant struct's bit-fields keep only their own bits, even when the struct is flattened.
//! expect u0 = -1 -1 1 1
RWStructuredBuffer<int> results : register(u0);

struct Packed {
    int low : 2;
    int high : 3;
};

// One word cannot give two lanes, so these casts go by fields.
static const Packed listed = {7, 15};
static const int listed_low = ((int2)listed).x;
static const int listed_high = ((int2)listed).y;

static const Packed unpacked = (Packed)5;
static const int unpacked_low = ((int2)unpacked).x;
static const int unpacked_high = ((int2)unpacked).y;

[numthreads(1, 1, 1)]
void main() {
    results[0] = listed_low;
    results[1] = listed_high;
    results[2] = unpacked_low;
    results[3] = unpacked_high;
}
