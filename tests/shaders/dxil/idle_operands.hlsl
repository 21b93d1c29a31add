// Operands that mean nothing have dxc's values: a line's third index, and the sign of a wave's bits.
//! compile ms_6_5
//! lists emitIndices\(i32 169, i32 0, i32 0, i32 1, i32 0\)
//! lists waveMultiPrefixOp.i32\(.*i8 2, i8 0\)
struct Vertex {
    float4 position : SV_Position;
};

[outputtopology("line")]
[numthreads(2, 1, 1)]
void main(uint i : SV_GroupIndex, out vertices Vertex ends[2], out indices uint2 lines[1]) {
    SetMeshOutputCounts(2, 1);
    ends[i].position = WaveMultiPrefixBitOr(i, WaveMatch(i));
    lines[0] = uint2(0, 1);
}
