// Functions of Direct3D 9 and 10 that no target has.
//! compile ps_6_0 main
SamplerState filter;

float4 main(float4 at : AT) : SV_Target {
    abort();                             //! error: abort
    float4 sum = tex1D(filter, at.x);    //! error: tex1D
    sum += tex2D(filter, at.xy);         //! error: tex2D
    sum += tex2Dlod(filter, at);         //! error: tex2Dlod
    sum += tex3D(filter, at.xyz);        //! error: tex3D
    return sum + texCUBE(filter, at.xyz); //! error: texCUBE
}
