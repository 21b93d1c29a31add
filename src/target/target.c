// One row of traits for each target.
#include "target/target.h"

const Target target_dxil = {
    .name = "DXIL",
    .api = API_DIRECT3D,
    .language.binds_by_register = true,
    .language.passes_heaps = true,
    .language.elements_ignore_pack_matrix = true,
    .language.checks_nested_payloads = true,
    .language.dxc_stores_literals_too_wide = true,
    .optimiser.simplifies_deeply = true,
    .optimiser.unrolls_loops = true,
    .optimiser.multiplies_out_powers = true,
    .optimiser.reads_patches_in_place = true,
    .optimiser.keeps_undefined_stores = true,
    .optimiser.keeps_groupshared_stores = true,
    .optimiser.keeps_unused_wave_ops = true,
};

// WGSL has SPIR-V's interface, and takes its bindings from the vk:: attributes.
// clang-format off
#define VULKAN_TRAITS                            \
    .api = API_VULKAN,                           \
    .language.has_vk_namespace = true,           \
    .language.has_constant_strings = true,       \
    .language.raw_buffers_have_majorness = true, \
    .language.splits_bit_fields_by_sign = true,  \
    .optimiser.vertex_inputs_are_arrays = true
// clang-format on

const Target target_spirv = {
    .name = "SPIR-V",
    VULKAN_TRAITS,
    .optimiser.keeps_unused_wave_ops = true,
};

const Target target_wgsl = {.name = "WGSL", .macro = "__wgsl__", VULKAN_TRAITS};
