// naga has no bitcast between a word and two halves.
//! flags -enable-16bit-types
//! buffer t1 = half 1.5 -2 65504 0.25 int 1
//! expect u0 = half -2 1.5 65504 0.25 int 0x3e00 float -2
RWByteAddressBuffer results : register(u0);
ByteAddressBuffer inputs : register(t1);

[numthreads(1, 1, 1)]
void main() {
    uint one = inputs.Load(8);
    results.Store<half>(0, inputs.Load<half>(2 * one));
    results.Store<half>(2 * one, inputs.Load<half>(0));
    results.Store<half2>(4, inputs.Load<half2>(4));
    results.Store(8, (uint)asuint16(inputs.Load<half>(0)));
    results.Store<float>(12, asfloat16((uint16_t)(inputs.Load(0) >> 16)));
}
