// Outside an entry point, stores to groupshared memory stay, with the resources that feed them.
//! spirv: lists OpDecorate %source Binding 1
Buffer<uint> source : register(t1);
groupshared uint words[8];

[noinline] void fill(uint at) {
    words[at] = source[at];
}

[numthreads(8, 1, 1)]
void main(uint id : SV_GroupIndex) {
    fill(id);
}
