// Target environments, under the names that Khronos's tools give to --target-env.
#ifndef UMBER_SPIRV_CORE_ENVIRONMENT_H
#define UMBER_SPIRV_CORE_ENVIRONMENT_H

#include "spirv/core/grammar.h"

typedef enum SpirvApi {
    SPIRV_API_UNIVERSAL,
    SPIRV_API_VULKAN,
    SPIRV_API_OPENGL,
    SPIRV_API_OPENCL,
    SPIRV_API_OPENCL_EMBEDDED,
} SpirvApi;

typedef struct SpirvEnvironment {
    char name[18];
    uint8_t api;          // a SpirvApi
    uint8_t api_version;  // encoded like a SpirvVersion: 0x12 is Vulkan 1.2
    SpirvVersion version; // the newest SPIR-V that it takes
} SpirvEnvironment;

// Null for an unknown name. The empty name gives the newest universal environment.
const SpirvEnvironment *spirv_find_environment(Str name);
// The oldest Vulkan environment that takes the version, or null.
const SpirvEnvironment *spirv_oldest_vulkan(SpirvVersion version);
// From versions written as decimal numbers, 13 for 1.3. A Vulkan version of 0 is the universal one.
const SpirvEnvironment *spirv_environment_for(uint32_t vulkan_version, uint32_t spirv_version);
// Appends every name, with commas between.
void spirv_list_environments(Text *out);

#endif
