// Loose uniforms gather in one buffer, which takes the first free binding.
//! spirv: buffer b1 = 3 float 0.5 int 7
//! dxil: buffer b0 = 3 float 0.5 int 7
//! expect u0 = float 1.5 1
RWStructuredBuffer<float> results : register(u0);
int count;
float scale;
bool enabled;

[numthreads(1, 1, 1)]
void main() {
    results[0] = count * scale;
    results[1] = enabled;
}
