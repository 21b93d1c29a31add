// A feature of a newer Vulkan is an error at the line that uses it.
RWStructuredBuffer<uint> results : register(u0);

[numthreads(4, 1, 1)]
void main(uint id : SV_DispatchThreadID) {
    results[id] = WaveActiveSum(id); //! error: 1.1
}
