// What a stage cannot do is no error in code that optimising removes.
//! compile vs_6_0
//! spirv: omits OpKill|OpImageSample|OpControlBarrier|OpDPdx
//! dxil: omits discard|sample|barrier|deriv
Texture2D<float> image : register(t0);
SamplerState filter : register(s1);

float shade(float x, bool is_pixel) {
    if (is_pixel) {
        float2 factors;
        ProcessIsolineTessFactors(x, x, factors.x, factors.y);
        clip(x);
        GroupMemoryBarrierWithGroupSync();
        x = image.Sample(filter, factors) + ddx(x);
    }
    return x;
}

float4 main(float x : X) : SV_Position {
    return shade(x, false);
}
