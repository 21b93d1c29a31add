// What a command line asks of the compiler proper. The driver fills it in; every stage reads it.
// Each field names its flag. Where no default is given, it is zero.
#ifndef UMBER_TARGET_OPTIONS_H
#define UMBER_TARGET_OPTIONS_H

#include "base/vec.h"
#include "target/stage.h"
#include "target/target.h"
#include "umber.h"

enum { HLSL_202X = 2029 };      // the language version of -HV 202x
enum { SHADER_MODEL_6_X = 75 }; // lib_6_x, whose minor version is 15

typedef enum VulkanLayout {
    VULKAN_LAYOUT_RELAXED,
    VULKAN_LAYOUT_GL,
    VULKAN_LAYOUT_DX,
    VULKAN_LAYOUT_SCALAR
} VulkanLayout;

typedef enum DebugInfo {
    DEBUG_FILE = 1 << 0,
    DEBUG_SOURCE = 1 << 1,
    DEBUG_LINE = 1 << 2,
    DEBUG_TOOL = 1 << 3,
    DEBUG_SCOPES = 1 << 4, // functions, scopes and variables: -fspv-debug=vulkan* and rich*
    DEBUG_OPENCL = 1 << 5, // those are in OpenCL.DebugInfo.100: rich*
} DebugInfo;

typedef struct VulkanSlot {
    bool given;
    uint32_t set, binding;
} VulkanSlot;

// -fvk-{b,s,t,u}-shift
typedef struct VulkanShift {
    char register_class;
    bool all_spaces;
    uint32_t space;
    int32_t shift;
} VulkanShift;

// -fvk-bind-register
typedef struct VulkanRegisterBinding {
    char register_class;
    uint32_t number, space;
    VulkanSlot slot;
} VulkanRegisterBinding;

typedef VEC(const char *) StringList;
typedef VEC(UmberArgument) ArgumentList;

// These shape WGSL's interface too.
typedef struct VulkanOptions {
    uint32_t vulkan_version; // -fspv-target-env: 10 (the default) to 14, or 0 for universal1.5
    uint32_t spirv_version;  // 10 to 16, from the same flag
    StringList extensions;   // -fspv-extension; empty allows all, and "KHR" all of Khronos's
    VulkanLayout layout;     // -fvk-use-*-layout
    VEC(VulkanShift) shifts;
    VEC(VulkanRegisterBinding) register_bindings;
    VulkanSlot globals, resource_heap, sampler_heap, counter_heap; // -fvk-bind-*
    VulkanSlot push_constants;                                     // -fwgsl-bind-push-constants
    StringList storage_formats;      // -fwgsl-storage-format: "NAME=FORMAT"
    const char *entry_point_name;    // -fspv-entrypoint-name
    bool auto_shift_bindings;        // -fvk-auto-shift-bindings
    bool alphabetical_locations;     // -fvk-stage-io-order=alpha
    bool invert_y;                   // -fvk-invert-y
    bool dx_position_w;              // -fvk-use-dx-position-w
    bool nonzero_base_instance;      // -fvk-support-nonzero-base-instance
    bool nonzero_base_vertex;        // -fvk-support-nonzero-base-vertex
    bool reflect;                    // -fspv-reflect
    bool flatten_resource_arrays;    // -fspv-flatten-resource-arrays
    bool unknown_image_format;       // -fspv-use-unknown-image-format
    bool legacy_buffer_matrix_order; // -fspv-use-legacy-buffer-matrix-order
    bool vulkan_memory_model;        // -fspv-use-vulkan-memory-model
    bool maximal_reconvergence;      // -fspv-enable-maximal-reconvergence
    bool preserve_bindings;          // -fspv-preserve-bindings
    bool preserve_interface;         // -fspv-preserve-interface
} VulkanOptions;

typedef enum DenormMode { DENORM_ANY, DENORM_PRESERVE, DENORM_FLUSH } DenormMode;
typedef enum Linkage { LINKAGE_DEFAULT, LINKAGE_INTERNAL, LINKAGE_EXTERNAL } Linkage;

typedef struct DxilOptions {
    bool has_validator_version; // -validator-version
    uint32_t validator_major, validator_minor;
    const char *root_signature_define;                        // -rootsig-define
    bool root_signature_only;                                 // -T rootsig_1_N
    bool root_signature_1_0;                                  // -T rootsig_1_0, -force-rootsig-ver
    StringList exports;                                       // -exports
    bool export_shaders_only;                                 // -export-shaders-only
    bool legacy_resource_reservation;                         // -flegacy-resource-reservation
    bool all_resources_bound;                                 // -all-resources-bound
    bool resources_may_alias;                                 // -res-may-alias
    bool strip_debug, strip_reflection, strip_root_signature; // -Qstrip_*

    // These count only with -Zi or -Zs.
    bool names_pdb;         // either is given
    const char *pdb_name;   // -Fd, unless that is a folder; null for the hash's
    bool makes_pdb;         // it has somewhere to go
    bool embed_debug;       // -Qembed_debug, or -Zi alone
    bool hashes_sources;    // -Zss
    bool sources_in_module; // -Qsource_in_debug_module
    ArgumentList arguments; // all but the input
} DxilOptions;

typedef enum FlowPreference { FLOW_DEFAULT, FLOW_AVOID, FLOW_PREFER } FlowPreference;

typedef struct CompileOptions {
    const Target *target;
    Stage stage;               // -T
    uint32_t shader_model;     // -T: 60 for 6.0, and so on
    const char *entry_point;   // -E; "main" by default
    uint32_t language_version; // -HV: 2016, 2017, 2018, 2021 (the default) or HLSL_202X
    uint32_t optimisation;     // -O0 to -O3 (the default); -Od is 0
    uint32_t debug_info;       // DebugInfo bits, from -Zi and -fspv-debug
    const char *command_line;  // for DEBUG_TOOL
    FlowPreference flow;       // -Gfa, -Gfp
    DenormMode denorm;         // -denorm
    Linkage default_linkage;   // -default-linkage
    bool has_default_space;    // -auto-binding-space
    uint32_t default_space;
    bool native_16_bit;       // -enable-16bit-types
    bool row_major;           // -Zpr
    bool ieee_strict;         // -Gis
    bool finite_math;         // -ffinite-math-only
    bool backward_compatible; // -Gec
    bool pack_optimised;      // -pack-optimized
    bool payload_qualifiers;  // -enable-payload-qualifiers; the default from model 6.7
    bool skip_validation;     // -Vd
    bool keep_functions;      // -fwgsl-keep-functions
    bool shows_ir;            // -emit-ir or -emit-source-ir
    VulkanOptions vulkan;
    DxilOptions dxil;
} CompileOptions;

// Whether the values of locals are kept for a debugger. So that debug information never changes the
// code, this does not ask whether there is any.
static inline bool keeps_variables(const CompileOptions *options) {
    return options->optimisation == 0 && options->target->optimiser.keeps_variables;
}

// Mesh shaders use SPV_NV_mesh_shader where SPV_EXT_mesh_shader is too new, or is not allowed.
static inline bool vulkan_uses_nv_mesh(const CompileOptions *options) {
    const StringList *allowed = &options->vulkan.extensions;
    bool allows_ext = allowed->count == 0;
    for (uint32_t i = 0; i < allowed->count; i++)
        allows_ext |= strcmp(allowed->items[i], "SPV_EXT_mesh_shader") == 0;
    return options->target->interface.has_nv_mesh &&
           (options->vulkan.spirv_version < 14 || !allows_ext);
}

#endif
