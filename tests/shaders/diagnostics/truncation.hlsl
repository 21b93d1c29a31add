// Dropping lanes is a warning unless a cast asks for it.
//! expect u0 = float 1 2 1 2
RWStructuredBuffer<float2> results : register(u0);

[numthreads(1, 1, 1)]
void main() {
    float3 wide = float3(1, 2, 3);
    results[0] = wide; //! warning: truncated
    results[1] = (float2)wide;
}
