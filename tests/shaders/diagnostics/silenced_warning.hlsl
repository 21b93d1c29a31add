// -Wno-NAME silences one warning, even under -WX.
//! flags -WX -Wno-conversion
//! expect u0 = float 1 2
RWStructuredBuffer<float2> results : register(u0);

[numthreads(1, 1, 1)]
void main() {
    results[0] = float3(1, 2, 3);
}
