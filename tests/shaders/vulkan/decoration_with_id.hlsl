// The constant that a decoration names is declared before the variable that it decorates.
//! flags -fspv-target-env=vulkan1.3
//! compile ps_6_0
//! spirv: lists OpDecorateId %in_var_Y UniformId %uint_3
float main([[vk::ext_decorate_id(27, 3)]] float2 y : Y) : SV_Target {
    return y.x;
}
