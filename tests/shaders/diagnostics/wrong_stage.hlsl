// A pixel shader's operations, in another stage. Whether the result is used makes no difference.
//! compile vs_6_0
Texture2D image;
SamplerState filter;

float4 main(float2 at : AT) : SV_Position {
    float4 unused = image.Sample(filter, at); //! error: needs derivatives
    return 0;
}
