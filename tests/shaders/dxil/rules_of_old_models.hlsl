// Microsoft's validator refuses these before shader models 6.6 and 6.7.
//! compile ps_6_5
RWStructuredBuffer<uint> list : register(u0);
Texture2D<float> image : register(t1);

float main(int3 texel : TEXEL) : SV_Target {
    uint count = list.IncrementCounter();
    count += list.DecrementCounter(); //! error: up or down
    return count + image.Load(texel, int2(9, 1)); //! error: from -8 to 7
}
