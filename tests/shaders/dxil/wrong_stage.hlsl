// Attributes of other stages, and an index that turns out to be past its vector.
//! compile vs_6_0
float2 pair;

[earlydepthstencil]   //! error: only for a pixel shader
[NodeIsProgramEntry]  //! error: only for a node shader
float4 main() : SV_Position {
    uint index = 2;
    return pair[index]; //! error: the index 2 is outside 'float2'
}
