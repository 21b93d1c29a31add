// Vectors do not grow, and members and initialisers must exist.
struct Light { float power; };

[numthreads(1, 1, 1)]
void main() {
    float2 pair = 0;
    Light light = {1};
    float3 grown = pair; //! error: float3
    float lane = pair.z; //! error: z
    float colour = light.colour; //! error: colour
    float3 few = {1, 2}; //! error:
}
