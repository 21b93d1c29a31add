// A static that is taken from the heap works in a library that has exports.
//! compile lib_6_6
//! lists (?s)createHandleFromHeap\(i32 218.*createHandleFromHeap\(i32 218
uint slot;
static const RWBuffer<float> output = ResourceDescriptorHeap[slot + 1];

export void set(uint index) { output[index] = 1; }

[shader("compute")] [numthreads(1, 1, 1)]
void clear() { output[0] = 0; }
