// DXIL has no undefined handle.
//! compile ps_6_0
float4 main(int2 at : AT) : SV_Target {
    Texture2D image;
    return image[at]; //! error: before anything is assigned
}
