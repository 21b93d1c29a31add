// A storage texture that needs a feature of the device names it.
RWTexture2D<float> plain : register(u0);
RWTexture2D<float2> written : register(u1);
RWTexture2D<float4> both : register(u2); //! warning: feature 'texture-formats-tier2'
[[vk::image_format("rg16f")]] RWTexture2D<float2> narrow : register(u3); //! warning: feature 'texture-formats-tier1'

[numthreads(1, 1, 1)]
void main(uint2 at : SV_DispatchThreadID) {
    plain[at] += 1;
    both[at] += 1;
    written[at] = narrow[at];
}
