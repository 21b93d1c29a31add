// Vulkan cannot give a structured buffer's status, so asking for it is an error.
RWStructuredBuffer<uint> results : register(u0);
StructuredBuffer<uint> inputs : register(t1);

[numthreads(1, 1, 1)]
void main() {
    uint status;
    results[0] = inputs.Load(0, status);   //! error: no residency status
    results[1] = status;
}
