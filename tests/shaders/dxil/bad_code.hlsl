// What a validator would refuse is an error at its line.
//! compile cs_6_0 main
RWStructuredBuffer<float> values;
Texture2D image;
SamplerState smooth;
groupshared float large[9000]; //! error: the size of groupshared memory

[numthreads(8, 1, 1)]
void main(uint i : SV_GroupIndex) {
    float unset;
    values[0] = unset; //! error: never set
    values[1] = image.Sample(smooth, 0.5).x; //! error: needs shader model 6.6
    values[2] = image.SampleLevel(smooth, 0.5, 0, int2(i, 0)).x; //! error: needs shader model 6.7
    values[3] = large[i] + values.IncrementCounter();
    values[4] = values.DecrementCounter(); //! error: not both
}
