// As in dxc, a wave op stays though its result is unused, and so does the resource that feeds it.
//! spirv: flags -fspv-target-env=vulkan1.1
//! spirv: lists OpDecorate %inputs Binding 1
StructuredBuffer<uint> inputs : register(t1);

[numthreads(1, 1, 1)]
void main() {
    WaveActiveSum(inputs[0]);
}
