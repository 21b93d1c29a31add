// A constant index is checked against the size.
RWStructuredBuffer<float> results : register(u0);

[numthreads(1, 1, 1)]
void main() {
    float3 lanes = 0;
    results[0] = lanes[3]; //! error: 3
}
