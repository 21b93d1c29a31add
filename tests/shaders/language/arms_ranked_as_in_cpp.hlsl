// In HLSL 202x, a signed arm of `?:` is above a narrower unsigned one. For an operator it is not.
//! flags -HV 202x -enable-16bit-types
//! buffer t1 = -2 3
//! expect u0 = 1 0 -2
RWStructuredBuffer<int> results : register(u0);
StructuredBuffer<int> inputs : register(t1);

[numthreads(1, 1, 1)]
void main() {
    int64_t wide = inputs[0];
    uint narrow = inputs[1];
    results[0] = (narrow > 0 ? wide : narrow) < 0;
    results[1] = wide - narrow < 0;
    results[2] = narrow > 0 ? int16_t(wide) : uint16_t(narrow);
}
