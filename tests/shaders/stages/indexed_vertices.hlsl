// A vertex that is picked at run time is read from the inputs, unless the shader has changed it.
//! compile vs_6_0 vertex
//! compile gs_6_0 geometry
//! compile ps_6_0 pixel
//! buffer t1 = 2 1
//! draw triangles 3 1
//! expect pixel 1 1 = float 2 21 1 30
//! lists loadInput.f32\(i32 4, i32 2, i32 %\d+, i8 0, i32 %\d+\)
#include "../fullscreen.hlsli"
StructuredBuffer<uint> picks : register(t1);
struct Corner {
    float4 position : SV_Position;
    uint number : NUMBER;
    float pair[2] : PAIR;
    bool is_last : IS_LAST;
};
struct Shaded {
    float4 position : SV_Position;
    nointerpolation float4 colour : COLOUR;
};

Corner vertex(uint id : SV_VertexID) {
    Corner result = {corner(id), id, 10 * id, 10 * id + 1, id == 2};
    return result;
}

float changed(Corner corners[3]) {
    corners[picks[1]].number = 30;
    return corners[picks[0] - 1].number;
}

[maxvertexcount(3)]
void geometry(triangle Corner corners[3], inout TriangleStream<Shaded> stream) {
    Corner picked = corners[picks[0]];
    float4 colour = {picked.number, corners[picks[0]].pair[picks[1]], picked.is_last,
                     changed(corners)};
    [loop] for (uint i = 0; i < 3; i++) {
        Shaded shaded = {corners[i].position, colour};
        stream.Append(shaded);
    }
}

float4 pixel(Shaded input) : SV_Target { return input.colour; }
