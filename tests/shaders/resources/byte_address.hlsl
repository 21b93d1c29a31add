// Raw loads and stores of words and of tightly packed structs.
//! buffer t1 = 1 float 2 3 4 int 5
//! expect u0 = 5 1 float 4 int 20
RWByteAddressBuffer results : register(u0);
ByteAddressBuffer inputs : register(t1);
struct Record { int first; float3 middle; int last; };

[numthreads(1, 1, 1)]
void main() {
    Record record = inputs.Load<Record>(0);
    results.Store2(0, uint2(record.last, inputs.Load(0)));
    results.Store<float>(8, record.middle.z);
    uint size;
    inputs.GetDimensions(size);
    results.Store(12, size);
}
