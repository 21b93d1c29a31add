// No feature lets a device bind two channels for reading and writing.
RWTexture2D<float2> motion : register(u0); //! error: no WebGPU device binds rg32float as read_write

[numthreads(1, 1, 1)]
void main(uint2 at : SV_DispatchThreadID) {
    motion[at] += 1;
}
