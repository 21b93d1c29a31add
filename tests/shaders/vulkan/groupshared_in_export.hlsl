// An export's stores to groupshared memory stay, with the resources that feed them.
//! compile lib_6_3
//! flags -fspv-target-env=universal1.5
//! spirv: lists OpDecorate %source Binding 1
Buffer<uint> source : register(t1);
groupshared uint words[8];

export void fill(uint at) {
    words[at] = source[at];
}
