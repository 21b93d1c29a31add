// From shader model 6.7, a counter may go both ways and a texel offset may be any number.
//! compile ps_6_7
//! lists bufferUpdateCounter.*i8 -1\)
//! lists textureLoad.*i32 9, i32 1,
RWStructuredBuffer<uint> list : register(u0);
Texture2D<float> image : register(t1);

float main(int3 texel : TEXEL) : SV_Target {
    uint count = list.IncrementCounter();
    count += list.DecrementCounter();
    return count + image.Load(texel, int2(9, 1));
}
