// The table of target environments.
#include "spirv/core/environment.h"

static const SpirvEnvironment environments[] = {
    {"spv1.6", SPIRV_API_UNIVERSAL, 0, SPIRV_1_6},
    {"spv1.5", SPIRV_API_UNIVERSAL, 0, SPIRV_1_5},
    {"spv1.4", SPIRV_API_UNIVERSAL, 0, SPIRV_1_4},
    {"spv1.3", SPIRV_API_UNIVERSAL, 0, SPIRV_1_3},
    {"spv1.2", SPIRV_API_UNIVERSAL, 0, SPIRV_1_2},
    {"spv1.1", SPIRV_API_UNIVERSAL, 0, SPIRV_1_1},
    {"spv1.0", SPIRV_API_UNIVERSAL, 0, SPIRV_1_0},
    {"vulkan1.0", SPIRV_API_VULKAN, 0x10, SPIRV_1_0},
    {"vulkan1.1", SPIRV_API_VULKAN, 0x11, SPIRV_1_3},
    {"vulkan1.1spv1.4", SPIRV_API_VULKAN, 0x11, SPIRV_1_4},
    {"vulkan1.2", SPIRV_API_VULKAN, 0x12, SPIRV_1_5},
    {"vulkan1.3", SPIRV_API_VULKAN, 0x13, SPIRV_1_6},
    {"vulkan1.4", SPIRV_API_VULKAN, 0x14, SPIRV_1_6},
    {"opengl4.0", SPIRV_API_OPENGL, 0x40, SPIRV_1_0},
    {"opengl4.1", SPIRV_API_OPENGL, 0x41, SPIRV_1_0},
    {"opengl4.2", SPIRV_API_OPENGL, 0x42, SPIRV_1_0},
    {"opengl4.3", SPIRV_API_OPENGL, 0x43, SPIRV_1_0},
    {"opengl4.5", SPIRV_API_OPENGL, 0x45, SPIRV_1_0},
    {"opencl1.2", SPIRV_API_OPENCL, 0x12, SPIRV_1_0},
    {"opencl2.0", SPIRV_API_OPENCL, 0x20, SPIRV_1_0},
    {"opencl2.1", SPIRV_API_OPENCL, 0x21, SPIRV_1_0},
    {"opencl2.2", SPIRV_API_OPENCL, 0x22, SPIRV_1_2},
    {"opencl1.2embedded", SPIRV_API_OPENCL_EMBEDDED, 0x12, SPIRV_1_0},
    {"opencl2.0embedded", SPIRV_API_OPENCL_EMBEDDED, 0x20, SPIRV_1_0},
    {"opencl2.1embedded", SPIRV_API_OPENCL_EMBEDDED, 0x21, SPIRV_1_0},
    {"opencl2.2embedded", SPIRV_API_OPENCL_EMBEDDED, 0x22, SPIRV_1_2},
};

const SpirvEnvironment *spirv_find_environment(Str name) {
    for (size_t i = 0; i < COUNT_OF(environments); i++) {
        if (name.length == 0 || str_equal(name, str_of(environments[i].name)))
            return &environments[i];
    }
    return NULL;
}

const SpirvEnvironment *spirv_oldest_vulkan(SpirvVersion version) {
    for (size_t i = 0; i < COUNT_OF(environments); i++) {
        if (environments[i].api == SPIRV_API_VULKAN && environments[i].version >= version)
            return &environments[i];
    }
    return NULL;
}

const SpirvEnvironment *spirv_environment_for(uint32_t vulkan_version, uint32_t spirv_version) {
    uint32_t api_version = vulkan_version / 10 << 4 | vulkan_version % 10;
    uint32_t version = spirv_version / 10 << 4 | spirv_version % 10;
    for (size_t i = 0; i < COUNT_OF(environments); i++) {
        if (environments[i].api_version == api_version && environments[i].version == version)
            return &environments[i];
    }
    return NULL;
}

void spirv_list_environments(Text *out) {
    for (size_t i = 0; i < COUNT_OF(environments); i++)
        text_format(out, "%s%s", i ? ", " : "", environments[i].name);
}
