// Matrices are read where reflection says, with a warning where dxc's code reads elsewhere.
//! flags -enable-16bit-types
//! buffer b1 = double 1 2 3 4 float 5 6 7 8 double 0*4 9 10 11 12
//! buffer t2 = half 1 2 3 4
//! buffer t3 = float 1 2 3 4 5 6 7 8
//! expect u0 = float 3 8 11 3 6 3
#include "../results.hlsli"
cbuffer Constants : register(b1) {
    double2x2 wide;
    float before;
    float3x1 inside;
    double4x1 columns[2];
}
struct Narrow { half2x2 halves; };
struct Pair { float2x2 both[2]; };
struct Single { float2x2 only; };
StructuredBuffer<Narrow> narrow : register(t2);
ByteAddressBuffer raw : register(t3);

[numthreads(1, 1, 1)]
void main() {
    put(float(wide._m01));                    //! warning: skips every other register
    put(inside._m20);                         //! warning: from the start of its register
    put(float(columns[1]._m20));              //! warning: half their size
    put(narrow[0].halves._m01);               //! warning: 4 bytes apart
    put(raw.Load<Pair>(0).both[1]._m10);      //! warning: reads the first element
    put(raw.Load<Single>(0).only._m01);       //! warning: reads the first element
}
