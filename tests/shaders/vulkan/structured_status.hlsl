// Vulkan cannot give a structured or raw buffer's status, so it reads as mapped.
//! buffer t1 = 5
//! buffer t2 = 6
//! expect u0 = 5 1 6 1
RWStructuredBuffer<uint> results : register(u0);
StructuredBuffer<uint> inputs : register(t1);
ByteAddressBuffer bytes : register(t2);

[numthreads(1, 1, 1)]
void main() {
    uint status;
    results[0] = inputs.Load(0, status);   //! spirv: warning: no residency status
    results[1] = CheckAccessFullyMapped(status);
    results[2] = bytes.Load(0, status);    //! spirv: warning: no residency status
    results[3] = CheckAccessFullyMapped(status);
}
