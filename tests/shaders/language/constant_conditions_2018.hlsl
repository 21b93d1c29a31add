// Before HLSL 2021 all operands are evaluated, but in DXIL not an arm that a constant rules out.
//! flags -HV 2018
//! dxil: expect u0 = 0 1 1 1
//! spirv: expect u0 = 1 1 1 1
RWStructuredBuffer<int> results : register(u0);
static const bool IS_ON = true;

[numthreads(1, 1, 1)]
void main() {
    int4 counts = 0;
    bool is_on = true;
    int unused = IS_ON ? 5 : counts.x++;
    unused = IS_ON || counts.y++;
    unused = is_on ? 5 : counts.z++;
    unused = IS_ON && counts.w++;
    for (int i = 0; i < 4; i++)
        results[i] = counts[i];
}
