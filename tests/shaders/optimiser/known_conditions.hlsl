// For DXIL, a repeated test, a table of zeroes and masked bits keep no resource alive.
//! dxil: omits spare
//! buffer t1 = 1 5
//! buffer t2 = 9 9
//! expect u0 = 5 0 10
RWStructuredBuffer<uint> results : register(u0);
StructuredBuffer<uint> inputs : register(t1);
StructuredBuffer<uint> spare : register(t2);
static uint zeroes[16] = (uint[16])0;

[numthreads(1, 1, 1)]
void main() {
    bool is_on = inputs[0] != 0;
    uint picked = 0;
    if (is_on)
        picked = inputs[1];
    else if (is_on)
        picked = spare[0];
    results[0] = picked;
    results[1] = zeroes[spare[0]];
    results[2] = (spare[1] << 8 | inputs[1] << 1 | (spare[0] & 1)) & 0xFE;
}
