// A system value that is in no signature may be asked for twice.
//! dispatch 2 1 1
//! expect u0 = 0 11
RWStructuredBuffer<uint> results : register(u0);
struct Thread { uint2 id : SV_DispatchThreadID; };

[numthreads(1, 1, 1)]
void main(Thread thread, uint3 id : SV_DispatchThreadID) {
    results[id.x] = 10 * thread.id.x + id.x;
}
