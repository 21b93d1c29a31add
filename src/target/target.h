// What differs between targets before their writers run. Code asks for the trait that it means, and
// never which target it has. Most traits exist because dxc's two back ends differ, and shaders and
// applications depend on it; one that is false is the plainer reading of the language.
#ifndef UMBER_TARGET_TARGET_H
#define UMBER_TARGET_TARGET_H

#include <stdbool.h>

// All that the checker knows of a target. Its bytes are hashed, so it holds bools alone.
typedef struct LanguageTraits {
    bool has_vk_namespace; // with its attributes, and the macro __spirv__
    // A register's profile and class count, a field may not have one, and a struct of resources
    // that has one takes a place in $Globals too. Otherwise it only suggests a binding.
    bool binds_by_register;
    bool passes_heaps;                // a descriptor heap may be a parameter
    bool has_constant_strings;        // a string needs an initialiser, and keeps it
    bool raw_buffers_have_majorness;  // a matrix is stored in one as the source packs it
    bool elements_ignore_pack_matrix; // the pragma does not reach a buffer's element type
    bool checks_nested_payloads;      // a payload's field of struct type has its qualifiers checked
    bool splits_bit_fields_by_sign;   // signed and unsigned ones never share a word
    bool constants_choose_one_arm;    // of a scalar `?:`, even before HLSL 2021
    bool dxc_stores_literals_too_wide; // as 8 bytes a lane, of which a warning tells
} LanguageTraits;

// How hard the optimiser tries decides which resources an output keeps, and so their registers.
typedef struct OptimiserTraits {
    // Otherwise some algebra, and constants in loops, are left to the driver.
    bool simplifies_deeply;
    // Of `while (query.Proceed())`. A driver may make a whole traversal of each copy of the test.
    bool rotates_ray_loops;
    bool unrolls_loops;            // small ones and marked ones; otherwise a loop keeps its hint
    bool multiplies_out_powers;    // pow(x, 3), in HLSL 2016
    bool reads_patches_in_place;   // an input patch is indexed where it lies, and is never copied
    bool vertex_inputs_are_arrays; // an input that is read at a vertex has an element for each
    bool inlines_around_barriers;  // so that the target can see that their conditions are uniform
    bool keeps_variables; // for debuggers: with -Od, the values of locals that nothing uses
    bool keeps_undefined_stores;
    bool keeps_groupshared_stores; // though nothing reads them
    bool keeps_unused_wave_ops;
    bool has_undefined_handles; // so using a resource variable that was never assigned only warns
    // A function that stays one cannot reach the stage's inputs and outputs, and outside a library
    // takes only scalars and arrays of them.
    bool restricts_calls;
} OptimiserTraits;

// What an application sees of a shader. src/interface has the rules that these select.
typedef struct InterfaceTraits {
    bool has_descriptor_sets;  // and image formats, and a binding for each counter
    bool splits_nested_arrays; // each element of an array of resources in a struct is bound alone
    bool follows_layout_flags; // -fvk-use-*-layout; otherwise buffers are packed as Direct3D's
    bool has_fxc_cbuffers; // with the oddities of Direct3D 11's compiler, and members that overlap
    bool empty_types_take_room;
    bool widens_short_enums; // to 32 bits, in a buffer
    bool has_locations;      // otherwise stages pass values in the rows of a signature
    bool has_builtins;       // a system value is one variable of a fixed type, whatever is declared
    bool has_direct3d9_forms; // [clipplanes], and with -Gec such semantics as VPOS
    bool checks_stage_limits; // of primitives' sizes, and of which stage takes which attribute
    bool needs_mesh_outputs;  // both vertices and indices
    bool has_nv_mesh;         // SPV_NV_mesh_shader, where the options rule the newer one out
    bool has_global_payloads; // what is passed to another shader is in a space of its own
    bool joins_hull_phases; // the patch constant function runs in the hull shader, after a barrier
    bool links_libraries;   // by mangled names
    bool reflects_unused_resources;
} InterfaceTraits;

// What code means, where the language leaves that open.
typedef struct CodeTraits {
    bool evaluates_arguments_backwards;
    bool passes_memory_by_reference; // an `inout` argument in a buffer or in groupshared memory
    bool unroll_count_ends_loop;     // [unroll(N)] runs at most N times
    bool checks_shader_model;        // otherwise capabilities say what a module needs
    bool checks_folded_indices;      // of a vector in a cbuffer; and none may pass an array's end
    bool refuses_unused_derivatives; // in a stage that has none
    bool has_buffer_status;          // the residency of a structured or raw buffer
    bool has_long_vectors;           // otherwise the optimiser must do away with them
    bool has_resource_barriers;      // otherwise a barrier on one resource is on them all
    bool reorders_threads;           // with dx::HitObject and REORDER_SCOPE
    bool has_sample_positions;       // otherwise they are the standard ones
    bool counts_bools_in_prefix;     // WaveMultiPrefixCountBits is an op of its own
    bool rounds_constant_ties_away;  // in HLSL 2016
    bool narrows_minimum_precision;  // to 16 bits, which bounds the count of a shift
    bool frexp_drops_sign;
    bool dxc_misreads_matrices;     // in several ways, of which warnings tell
    bool dxc_has_only_integer_rows; // likewise, for a matrix of integers in a cbuffer
    bool dxc_merges_streams;        // likewise
} CodeTraits;

typedef struct Target {
    const char *name;     // for messages
    const char *dxc_name; // of the output of dxc's whose behaviour it has
    const char *macro;    // predefined as 1, if it is not null
    LanguageTraits language;
    InterfaceTraits interface;
    CodeTraits code;
    OptimiserTraits optimiser;
} Target;

extern const Target target_dxil, target_spirv, target_wgsl;

#endif
