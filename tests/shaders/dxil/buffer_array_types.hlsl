// A validator takes only one dimension of constant buffers. Structured buffers keep theirs, which
// reflection shows.
//! compile ps_6_0
//! lists \[6 x %lights\]\* undef
//! lists \[4 x %moons\]\* undef
//! lists \[2 x \[3 x %"class.StructuredBuffer<Light>"\]\]\* undef
struct Light { float power; };
ConstantBuffer<Light> lights[2][3];
TextureBuffer<Light> moons[2][2];
StructuredBuffer<Light> grid[2][3];

float main(uint i : INDEX) : SV_Target {
    return lights[i][1].power + moons[1][i].power + grid[i][2][0].power;
}
