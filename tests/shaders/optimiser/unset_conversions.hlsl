// For DXIL, as in dxc, an unset bool or integer that is converted may be stored, and is zero.
//! dxil: expect u0 = 7 0 0 0
//! spirv: expect u0 = 7 _ _ _
struct Flagged { int value; bool flag; };
RWStructuredBuffer<Flagged> results : register(u0);

[numthreads(1, 1, 1)]
void main() {
    Flagged flagged;
    int unset;
    bool unknown;
    flagged.value = 7;
    results[0] = flagged;
    results[1].value = asint(float(unset));
    results[1].flag = unknown;
}
