// A suffix gives the width, and a literal is rounded to it once.
//! expect u0 = uint 4 8 1 0 0x3F800001 0x3F800000 0x3F800001
RWStructuredBuffer<uint> results : register(u0);

[numthreads(1, 1, 1)]
void main() {
    results[0] = sizeof(1.0f32);
    results[1] = sizeof(1.0F64);
    results[2] = std::is_same<float, __decltype(1.5f32)>::value;
    results[3] = std::is_same<float, double>::value;
    // As a double, the first is the tie that the second is exactly.
    results[4] = asuint(1.00000005960464477539062500001f);
    results[5] = asuint(1.000000059604644775390625f);
    results[6] = asuint(1.00000005960464477539062500001f);
}
