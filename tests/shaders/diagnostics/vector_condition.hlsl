// From HLSL 2021, the error for a vector condition names what to use.
RWStructuredBuffer<int2> results : register(u0);

[numthreads(1, 1, 1)]
void main() {
    results[0] = results[1] > 0 ? 1 : 2; //! error: select
}
