// Offsets and strides that would pass 32 bits are refused, and never wrap round.
RWStructuredBuffer<float4[0x10000000]> results; //! error: limit of 2 GiB

[numthreads(1, 1, 1)]
void main() {
    results[0][1] = 1;
}
