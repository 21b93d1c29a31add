// A system value's type is checked before anything is read from it.
//! compile ps_6_0
float main(float3x4 position : SV_Position) : SV_Target { //! error: float3x4
    return position._m23;
}
