// -WX makes a warning refuse the shader.
//! flags -WX
RWStructuredBuffer<float2> results : register(u0);

[numthreads(1, 1, 1)]
void main() {
    results[0] = results[1].xyx; //! error: truncated
}
