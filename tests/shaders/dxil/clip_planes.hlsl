// Each clip plane adds a clip distance. An output depends on the inputs that reach it, and no other.
//! compile vs_6_0 main
//! lists SV_ClipDistance +1 +y +1 +CLIPDST
//! lists dx.op.dot4
//! lists \[i32 5, i32 6, i32 49, i32 50, i32 52, i32 56, i32 0\]
float4 floor_plane, wall_plane;

[clipplanes(floor_plane, wall_plane)]
float4 main(float4 position : POSITION, float unread : UNREAD) : SV_Position {
    return position;
}
