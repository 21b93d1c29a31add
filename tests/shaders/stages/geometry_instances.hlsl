// Each instance of a geometry shader grows a point into one half of the target.
//! compile vs_6_0 vertex
//! compile gs_6_0 geometry
//! compile ps_6_0 pixel
//! draw points 1 1
//! expect pixel 1 1 = float 7 0 0 1  7 1 0 1
struct Vertex { float4 position : SV_Position; nointerpolation float2 tag : TAG; };
float vertex() : SEED { return 7; }
[instance(2)] [maxvertexcount(4)]
void geometry(point float seed[1] : SEED, uint side : SV_GSInstanceID,
              inout TriangleStream<Vertex> stream) {
    for (int i = 0; i < 4; i++) {
        Vertex next = {float(side) - 1 + (i & 1), i < 2 ? -1 : 1, 0, 1, seed[0], side};
        stream.Append(next);
    }
    stream.RestartStrip();
}
float4 pixel(Vertex input) : SV_Target { return float4(input.tag, 0, 1); }
