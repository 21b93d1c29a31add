// What WGSL cannot promise is not dropped in silence.
globallycoherent RWStructuredBuffer<uint> flags : register(u0); //! warning: other workgroups

[WaveSize(32)] [numthreads(32, 1, 1)] void main() { //! warning: WGSL cannot choose a wave's size
    flags[0] = WaveActiveSum(flags[1]);
}
