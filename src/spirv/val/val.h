// The SPIR-V validator. It takes time and memory linear in the size of any module, and stops at
// the first broken rule.
#ifndef UMBER_SPIRV_VAL_VAL_H
#define UMBER_SPIRV_VAL_VAL_H

#include "spirv/core/environment.h"
#include "spirv/core/module.h"
#include "spirv/core/origins.h"

// Rules that a device feature or a later tool makes unnecessary.
typedef enum SpirvRelaxation {
    SPIRV_RELAX_LOGICAL_POINTERS = 1 << 0,
    SPIRV_RELAX_BLOCK_LAYOUT = 1 << 1, // implied by Vulkan 1.1
    SPIRV_RELAX_UNIFORM_LAYOUT = 1 << 2,
    SPIRV_RELAX_SCALAR_LAYOUT = 1 << 3,
    SPIRV_RELAX_WORKGROUP_SCALAR_LAYOUT = 1 << 4,
    SPIRV_RELAX_ANY_LAYOUT = 1 << 5,
    SPIRV_RELAX_STRUCT_STORE = 1 << 6,
    SPIRV_RELAX_LOCAL_SIZE_ID = 1 << 7,
    SPIRV_RELAX_TEXTURE_OFFSET = 1 << 8,
    SPIRV_RELAX_BITWISE_WIDTH = 1 << 9,
    SPIRV_RELAX_BEFORE_LEGALISATION = 1 << 10, // of HLSL; implies SPIRV_RELAX_LOGICAL_POINTERS
} SpirvRelaxation;

typedef enum SpirvLimit {
    SPIRV_LIMIT_STRUCT_MEMBERS,
    SPIRV_LIMIT_STRUCT_DEPTH,
    SPIRV_LIMIT_LOCAL_VARIABLES,
    SPIRV_LIMIT_GLOBAL_VARIABLES,
    SPIRV_LIMIT_SWITCH_BRANCHES,
    SPIRV_LIMIT_FUNCTION_ARGUMENTS,
    SPIRV_LIMIT_NESTING_DEPTH,
    SPIRV_LIMIT_INDEXES,
    SPIRV_LIMIT_ID_BOUND,
    SPIRV_LIMIT_COUNT
} SpirvLimit;

typedef enum SpirvDescriptorKind {
    SPIRV_DESCRIPTOR_BUFFER,
    SPIRV_DESCRIPTOR_IMAGE,
    SPIRV_DESCRIPTOR_SAMPLER,
    SPIRV_DESCRIPTOR_TENSOR,
    SPIRV_DESCRIPTOR_KIND_COUNT
} SpirvDescriptorKind;

typedef struct SpirvDescriptorLayout {
    uint32_t size, alignment; // 0 where the device is not known
} SpirvDescriptorLayout;

// All zeros asks for the rules of SPIR-V alone.
typedef struct SpirvValidation {
    const SpirvEnvironment *environment;
    uint32_t relaxations;               // SpirvRelaxations
    uint32_t limits[SPIRV_LIMIT_COUNT]; // 0 for the specification's universal limit
    SpirvDescriptorLayout descriptors[SPIRV_DESCRIPTOR_KIND_COUNT];
    const char *preface;    // starts the message of an error, unless it is null
    bool forbids_recursion; // as Vulkan does
    bool is_quiet;          // give no warning about rules that were not checked
    SpirvOrigins origins;   // give an error its place, if the module has just been compiled
} SpirvValidation;

// Reports one error and returns false if the module is invalid. The module must have been parsed
// with SPIRV_PARSE_STRICT.
bool spirv_validate(Job *job, const SpirvModule *module, const SpirvValidation *options);

#endif
