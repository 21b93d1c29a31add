// A structured buffer's Load takes an int, so a float index is converted as signed.
//! buffer t1 = float -1 7 8
//! expect u0 = float -1
RWStructuredBuffer<float> results : register(u0);
StructuredBuffer<float> inputs : register(t1);

[numthreads(1, 1, 1)]
void main() {
    results[0] = inputs.Load(inputs[0] / 2);
}
//! spirv: lists OpConvertFToS
//! dxil: lists fptosi
