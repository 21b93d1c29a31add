// Every stage input needs a semantic.
//! compile ps_6_0 main
float4 main(float4 colour) : SV_Target { //! error: semantic
    return colour;
}
