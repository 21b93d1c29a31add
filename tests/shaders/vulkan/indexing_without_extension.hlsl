// A list of extensions that is enough for dxc is enough here.
//! spirv: flags -fspv-extension=KHR
//! spirv: omits DynamicIndexing|descriptor_indexing
RWBuffer<float> results[2] : register(u0);

[numthreads(1, 1, 1)]
void main(uint i : SV_GroupID) {
    results[i][0] = 1;
}
