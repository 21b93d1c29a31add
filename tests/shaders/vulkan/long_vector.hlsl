// SPIR-V has no long vectors to compute with.
//! compile cs_6_9 main
RWByteAddressBuffer bytes : register(u0);

[numthreads(1, 1, 1)]
void main() {
    bytes.Store(0, sqrt(bytes.Load<vector<float, 6> >(0))); //! spirv: error: for DXIL alone
}
