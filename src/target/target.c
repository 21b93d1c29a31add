// One row of traits for each target.
#include "target/target.h"

const Target target_dxil = {
    .name = "DXIL",
    .dxc_name = "DXIL",
    .language.binds_by_register = true,
    .language.passes_heaps = true,
    .language.elements_ignore_pack_matrix = true,
    .language.checks_nested_payloads = true,
    .language.constants_choose_one_arm = true,
    .language.dxc_stores_literals_too_wide = true,
    .interface.splits_nested_arrays = true,
    .interface.has_fxc_cbuffers = true,
    .interface.has_direct3d9_forms = true,
    .interface.checks_stage_limits = true,
    .interface.links_libraries = true,
    .code.evaluates_arguments_backwards = true,
    .code.unroll_count_ends_loop = true,
    .code.checks_shader_model = true,
    .code.checks_folded_indices = true,
    .code.has_buffer_status = true,
    .code.has_long_vectors = true,
    .code.has_resource_barriers = true,
    .code.reorders_threads = true,
    .code.has_sample_positions = true,
    .code.counts_bools_in_prefix = true,
    .code.rounds_constant_ties_away = true,
    .code.narrows_minimum_precision = true,
    .code.frexp_drops_sign = true,
    .code.dxc_misreads_matrices = true,
    .optimiser.restricts_calls = true,
    .optimiser.simplifies_deeply = true,
    .optimiser.unrolls_loops = true,
    .optimiser.rotates_ray_loops = true,
    .optimiser.multiplies_out_powers = true,
    .optimiser.reads_patches_in_place = true,
    .optimiser.keeps_undefined_stores = true,
    .optimiser.keeps_groupshared_stores = true,
    .optimiser.keeps_unused_wave_ops = true,
    .optimiser.keeps_variables = true,
};

// WGSL has SPIR-V's interface, and takes its bindings from the vk:: attributes.
// clang-format off
#define VULKAN_TRAITS                            \
    .dxc_name = "SPIR-V",                        \
    .language.has_vk_namespace = true,           \
    .language.has_constant_strings = true,       \
    .language.raw_buffers_have_majorness = true, \
    .language.splits_bit_fields_by_sign = true,  \
    .interface.has_descriptor_sets = true,       \
    .interface.follows_layout_flags = true,      \
    .interface.empty_types_take_room = true,     \
    .interface.widens_short_enums = true,        \
    .interface.has_locations = true,             \
    .interface.has_builtins = true,              \
    .interface.needs_mesh_outputs = true,        \
    .interface.has_nv_mesh = true,               \
    .interface.has_global_payloads = true,       \
    .interface.joins_hull_phases = true,         \
    .code.passes_memory_by_reference = true,     \
    .code.dxc_has_only_integer_rows = true,      \
    .code.dxc_merges_streams = true,             \
    .optimiser.vertex_inputs_are_arrays = true
// clang-format on

const Target target_spirv = {
    .name = "SPIR-V",
    VULKAN_TRAITS,
    .code.refuses_unused_derivatives = true,
    .optimiser.has_undefined_handles = true,
    .optimiser.keeps_unused_wave_ops = true,
    .optimiser.keeps_variables = true,
};

const Target target_wgsl = {
    .name = "WGSL",
    .macro = "__wgsl__",
    VULKAN_TRAITS,
    .interface.reflects_unused_resources = true,
    .optimiser.inlines_around_barriers = true,
};
