// A structured buffer's Load leaves its status as it was.
//! buffer t1 = 5
//! spirv: expect u0 = 5 7
RWStructuredBuffer<uint> results : register(u0);
StructuredBuffer<uint> inputs : register(t1);

[numthreads(1, 1, 1)]
void main() {
    uint status = 7;
    results[0] = inputs.Load(0, status);   //! spirv: warning: no residency status
    results[1] = status;
}
