// Each stream's vertices go to that stream, and only the first is drawn.
//! compile vs_6_0 vertex
//! compile gs_6_0 geometry
//! compile ps_6_0 pixel
//! spirv: lists OpDecorate %out_var_NOTE Stream 1
//! spirv: lists OpEmitStreamVertex %uint_1
//! draw points 1 1
//! expect pixel 2 2 = float 1 2 3 4
struct Seed { float one : ONE; };
struct Drawn { float4 at : SV_Position; float4 colour : COLOR; [[vk::builtin("PointSize")]] float size : SIZE; };
struct Noted { float note : NOTE; };

Seed vertex(uint id : SV_VertexID) { Seed seed = {id + 1}; return seed; }

[maxvertexcount(2)]
void geometry(point Seed seeds[1], inout PointStream<Drawn> drawn, inout PointStream<Noted> noted) {
    Drawn first = {0.25, 0.25, 0, 1, seeds[0].one * float4(1, 2, 3, 4), 1};
    drawn.Append(first);
    Noted second = {9};
    noted.Append(second); //! spirv: warning: geometryStreams
}

float4 pixel(float4 at : SV_Position, float4 colour : COLOR) : SV_Target { return colour; }
