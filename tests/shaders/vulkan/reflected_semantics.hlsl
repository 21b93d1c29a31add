// -fspv-reflect names each leaf by its own index, and spells a resource's type as the source does.
//! flags -fspv-reflect
//! compile ps_6_0 main
//! spirv: lists UserSemantic "COLOUR2"
//! spirv: lists UserSemantic "COLOUR3"
//! spirv: lists UserTypeGOOGLE "texture2d:<Texel>"
typedef float4 Texel;
Texture2D<Texel> image;
struct Pair { float4 both[2]; float4 last; };

float4 main(Pair pair : COLOUR2) : SV_Target {
    return image[pair.both[1].xy] + pair.last;
}
