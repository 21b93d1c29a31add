// A load of which only the status is used still reads a lane, which translators need.
//! buffer t1 = float 2.5
//! expect u0 = 1
//! lists (%\d+) = call %dx.types.ResRet.*\n.*extractvalue \S+ \1, 0\n.*extractvalue \S+ \1, 4
RWStructuredBuffer<uint> results : register(u0);
StructuredBuffer<float> inputs : register(t1);

[numthreads(1, 1, 1)]
void main() {
    uint status;
    inputs.Load(0, status);
    results[0] = CheckAccessFullyMapped(status);
}
