// Any other gather takes one 32-bit channel, which is half of a double.
//! compile cs_6_7 main
Texture2D<double> texels;
SamplerState nearest;
RWStructuredBuffer<double4> results;

[numthreads(1, 1, 1)]
void main() {
    results[0] = texels.Gather(nearest, float2(0, 0)); //! error: gathering a channel of 64 bits
}
