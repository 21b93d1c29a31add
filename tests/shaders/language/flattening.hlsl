// Initialiser lists and casts flatten structs, arrays and vectors to scalars.
//! expect u0 = float 3 5 4 7 2 3
RWStructuredBuffer<float> results : register(u0);
struct Inner { int2 pair; float single; };
struct Outer { Inner inner; float rest[2]; };

[numthreads(1, 1, 1)]
void main() {
    Outer outer = {float3(1, 2, 3), int2(4, 5)};
    results[0] = outer.inner.single;
    results[1] = outer.rest[1];
    float flat[5] = (float[5])outer;
    results[2] = flat[3];
    results[3] = ((Outer)7).inner.pair.y;
    results[4] = ((float3)outer.inner).y;
    float2 unsized[] = {outer, 6};
    results[5] = sizeof(unsized) / sizeof(float2);
}
