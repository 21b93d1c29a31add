// The formats of storage textures, and the access that WebGPU allows to each.
#include "text/wgsl/globals.h"

// What a device needs: nothing, the feature "texture-formats-tierN", or what none has.
typedef enum Tier { CORE, TIER_1, TIER_2, NEVER } Tier;

// By SPIR-V's image format; WGSL lacks the rest.
static const struct {
    char name[14];
    uint8_t one_way, read_write; // Tier
} formats[] = {
    {"", NEVER, NEVER},           {"rgba32float", CORE, TIER_2},  {"rgba16float", CORE, TIER_2},
    {"r32float", CORE, CORE},     {"rgba8unorm", CORE, TIER_2},   {"rgba8snorm", CORE, NEVER},
    {"rg32float", CORE, NEVER},   {"rg16float", TIER_1, NEVER},   {"rg11b10ufloat", TIER_1, NEVER},
    {"r16float", TIER_1, TIER_2}, {"rgba16unorm", TIER_1, NEVER}, {"rgb10a2unorm", TIER_1, NEVER},
    {"rg16unorm", TIER_1, NEVER}, {"rg8unorm", TIER_1, NEVER},    {"r16unorm", TIER_1, NEVER},
    {"r8unorm", TIER_1, TIER_2},  {"rgba16snorm", TIER_1, NEVER}, {"rg16snorm", TIER_1, NEVER},
    {"rg8snorm", TIER_1, NEVER},  {"r16snorm", TIER_1, NEVER},    {"r8snorm", TIER_1, NEVER},
    {"rgba32sint", CORE, TIER_2}, {"rgba16sint", CORE, TIER_2},   {"rgba8sint", CORE, TIER_2},
    {"r32sint", CORE, CORE},      {"rg32sint", CORE, NEVER},      {"rg16sint", TIER_1, NEVER},
    {"rg8sint", TIER_1, NEVER},   {"r16sint", TIER_1, TIER_2},    {"r8sint", TIER_1, TIER_2},
    {"rgba32uint", CORE, TIER_2}, {"rgba16uint", CORE, TIER_2},   {"rgba8uint", CORE, TIER_2},
    {"r32uint", CORE, CORE},      {"rgb10a2uint", TIER_1, NEVER}, {"rg32uint", CORE, NEVER},
    {"rg16uint", TIER_1, NEVER},  {"rg8uint", TIER_1, NEVER},     {"r16uint", TIER_1, TIER_2},
    {"r8uint", TIER_1, TIER_2},
};

bool wgsl_is_texel_format(const char *name) {
    if (name[0] != 'r')
        return false;
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (strcmp(name, formats[i].name) == 0)
            return true;
    return false;
}

const char *wgsl_format_and_access(Printer *printer, const IrGlobal *global) {
    const Global *info = wgsl_global(printer, global);
    uint32_t number = global->binding.image_format;
    if (number == 0 || number >= COUNT_OF(formats))
        print_refuse(printer,
                     "a storage texture, '%s', whose format is unknown; in HLSL, "
                     "give it one with [[vk::image_format]]",
                     info->name);
    const char *format = formats[number].name;
    bool is_written = info->uses & USE_WRITTEN, is_both = is_written && (info->uses & USE_READ);
    const char *access = is_both ? "read_write" : is_written ? "write" : "read";
    Tier tier = is_both ? formats[number].read_write : formats[number].one_way;
    if (tier == NEVER)
        print_refuse(printer,
                     "reading and writing '%s': no WebGPU device binds %s as "
                     "read_write; read from a second texture, or use r32float, "
                     "r32sint or r32uint",
                     info->name, format);
    if (tier != CORE)
        job_warning(printer->job, WARNING_WGSL_FEATURE, printer->loc,
                    "'%s' is %s with %s access, which needs the WebGPU feature "
                    "'texture-formats-tier%d'",
                    info->name, format, access, tier == TIER_1 ? 1 : 2);
    if (formats[number].one_way == TIER_1)
        wgsl_require(printer, FEATURE_TIER_1_FORMATS);
    if (is_both || !is_written)
        wgsl_require(printer, FEATURE_READ_STORAGE_TEXTURES);
    wgsl_of(printer)->shares_textures |= is_both;
    return print_format(printer, "%s, %s", format, access);
}
