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
    bool dxc_stores_literals_too_wide; // as 8 bytes a lane, of which a warning tells
} LanguageTraits;

// How hard the optimiser tries decides which resources an output keeps, and so their registers.
typedef struct OptimiserTraits {
    bool
        simplifies_deeply; // otherwise some algebra, and constants in loops, are left to the driver
    bool unrolls_loops;    // small ones and marked ones; otherwise a loop keeps its hint
    bool multiplies_out_powers;    // pow(x, 3), in HLSL 2016
    bool reads_patches_in_place;   // an input patch is indexed where it lies, and is never copied
    bool vertex_inputs_are_arrays; // an input that is read at a vertex has an element for each
    bool keeps_undefined_stores;
    bool keeps_groupshared_stores; // though nothing reads them
    bool keeps_unused_wave_ops;
} OptimiserTraits;

// The rules in src/interface that an application binds by.
typedef enum GraphicsApi { API_DIRECT3D, API_VULKAN } GraphicsApi;

typedef struct Target {
    const char *name;  // for messages
    const char *macro; // predefined as 1, if it is not null
    GraphicsApi api;
    LanguageTraits language;
    OptimiserTraits optimiser;
} Target;

extern const Target target_dxil, target_spirv, target_wgsl;

#endif
