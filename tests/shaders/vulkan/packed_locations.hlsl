// -pack-optimized shares locations between stages, but not those of vertex attributes.
//! flags -pack-optimized
//! compile vs_6_0 main
//! spirv: lists %in_var_SECOND Location 1
//! spirv: lists %out_var_PAIR Location 1
//! spirv: lists %out_var_LAST Location 0
//! spirv: lists %out_var_LAST Component 2
struct Output {
    float4 position : SV_Position;
    float2 first : FIRST;
    float pair[2] : PAIR;
    float last : LAST;
};

Output main(float2 first : FIRST, float second : SECOND) {
    Output output = {first.xyxy, first, second, second, second};
    return output;
}
