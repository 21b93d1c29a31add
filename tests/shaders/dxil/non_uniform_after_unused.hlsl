// An index keeps its mark when an earlier non-uniform handle turns out to be unused.
//! compile lib_6_5
//! lists getelementptr .*!dx.nonuniform
Buffer<float> inputs[] : register(t0);
RWBuffer<float> results : register(u0);

[shader("raygeneration")]
void main() {
    uint3 id = DispatchRaysIndex();
    float2 pair = float2(inputs[NonUniformResourceIndex(id.x)][0],
                         inputs[NonUniformResourceIndex(id.y)][0]);
    results[0] = dot(sin(pair), float2(0, 1));
}
