// A raw gather of 64-bit texels gives four whole texels.
//! compile cs_6_7 main
//! lists textureGatherRaw.i64
//! lists extractvalue %dx.types.ResRet.i64 %\d+, 3
Texture2D<uint64_t> texels;
SamplerState nearest;
RWStructuredBuffer<uint64_t4> results;

[numthreads(1, 1, 1)]
void main() {
    results[0] = texels.GatherRaw(nearest, float2(0, 0));
}
