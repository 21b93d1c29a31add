// As in dxc, an intrinsic cuts its arguments down to a vector of one lane, but repeats a scalar.
//! flags -Wno-conversion
//! buffer t1 = float 1 5 9 4
#include "../results.hlsli"
StructuredBuffer<float4> inputs : register(t1);

[numthreads(1, 1, 1)]
void main() {
    float3 wide = inputs[0].xyz;
    float1 narrow = inputs[0].w;
    put_all(max(wide, narrow));   //! expect u0 = float 4,
    put(dot(narrow, wide));       //! 4,
    put_all(max(wide, narrow.x)); //! 4 5 9,
    put_all(wide + narrow);       //! 5 9 13
}
