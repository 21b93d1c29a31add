// `globallycoherent` counts on a local from the heap, on a field and in a typedef. Its bit in a
// handle's properties is 16384; the second word tells these buffers apart.
//! lists i32 20490, i32 260
//! lists i32 4106, i32 260
//! lists i32 20490, i32 261
//! lists i32 20490, i32 265
//! lists i32 4106, i32 269
//! lists i32 4106, i32 270
struct Holder { globallycoherent RWBuffer<uint> field; };
Holder holder;
typedef globallycoherent RWBuffer<float> Shared;
Shared aliased;

[numthreads(1, 1, 1)]
void main() {
    RWBuffer<int> plain = ResourceDescriptorHeap[0];
    globallycoherent RWBuffer<int> coherent = ResourceDescriptorHeap[1];
    RWBuffer<snorm float> with_sign = ResourceDescriptorHeap[2];
    RWBuffer<unorm float> without_sign = ResourceDescriptorHeap[3];
    coherent[0] = plain[0];
    holder.field[0] = 1;
    aliased[0] = with_sign[0] + without_sign[0];
}
