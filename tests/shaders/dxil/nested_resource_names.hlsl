// As in dxc, a resource in a struct is reflected and linked by its path, with dots before indices.
//! compile lib_6_3
//! lists @layers\.1\.base = external
//! lists layers\.0\.masks\.1 +texture +f32 +buf +T\d +t6 +1
//! lists layers\.1\.base +texture +f32 +buf +T\d +t7 +1
struct Layer {
    Buffer<float> base;
    Buffer<float> masks[2];
};
Layer layers[2] : register(t4);

[shader("pixel")]
float main() : SV_Target {
    return layers[0].masks[1][0] * layers[1].base[0];
}
