// The formats of storage textures, and the access that WebGPU allows to each.
#include "ir/image_format.h"
#include "text/wgsl/globals.h"
#include "text/wgsl/write.h"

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

// 0 if there is none.
static uint32_t find_format(const char *name) {
    for (uint32_t i = 1; name[0] == 'r' && i < COUNT_OF(formats); i++)
        if (strcmp(name, formats[i].name) == 0)
            return i;
    return 0;
}

bool wgsl_is_texel_format(const char *name) {
    return find_format(name) != 0;
}

bool wgsl_is_format_choice(const char *text) {
    const char *equals = strchr(text, '=');
    return equals && equals != text && wgsl_is_texel_format(equals + 1);
}

static IrScalar texel_scalar(const IrGlobal *global) {
    IrScalar scalar = global->type->element->scalar;
    return ir_scalar_is_float(scalar) ? IR_F32 : ir_scalar_is_signed(scalar) ? IR_I32 : IR_U32;
}

// SPIR-V says how many a texture has only by its format.
static uint32_t channels_needed(const IrGlobal *global) {
    return global->declared ? global->type->element->count
                            : ir_image_format(global->binding.image_format).channel_count;
}

// The format that the flags give the texture, or 0. A name counts before `*`, and the last of each.
static uint32_t chosen_format(Printer *printer, const IrGlobal *global) {
    const StringList *choices = &printer->module->options->vulkan.storage_formats;
    const IrGlobal *declared =
        global->binding.element.array ? global->binding.element.array : global;
    uint32_t for_any = 0;
    for (uint32_t i = choices->count; i-- > 0;) {
        Str name = {choices->items[i], strcspn(choices->items[i], "=")};
        uint32_t number = find_format(name.data + name.length + 1);
        bool fits = ir_image_format(number).scalar == texel_scalar(global);
        if (str_equal(name, STR("*")) && fits && for_any == 0 &&
            ir_image_format(number).channel_count >= channels_needed(global))
            for_any = number;
        if (!str_equal(name, atom_str(&printer->job->atoms, declared->name)))
            continue;
        if (!fits)
            job_fatal(printer->job, printer->loc, "the format %s cannot hold the texels of '%.*s'",
                      formats[number].name, STR_ARG(name));
        return number;
    }
    return for_any;
}

// The smallest that holds the declared texel without loss, and can be bound with the access.
static uint32_t format_for_texel(const IrGlobal *global, bool is_read_and_written) {
    uint32_t best = 0, lanes = global->type->element->count;
    uint32_t bits = ir_scalar_bits(global->type->element->scalar);
    for (uint32_t i = 1; i < COUNT_OF(formats); i++) {
        IrImageFormat format = ir_image_format(i);
        bool fits = format.scalar == texel_scalar(global) && !format.is_normalised &&
                    format.bits == bits && format.channel_count >= lanes &&
                    !(is_read_and_written && formats[i].read_write == NEVER);
        if (fits && (best == 0 || format.channel_count < ir_image_format(best).channel_count))
            best = i;
    }
    return best;
}

static uint32_t settle_format(Printer *printer, const IrGlobal *global, bool is_read_and_written) {
    const char *name = wgsl_global(printer, global)->name;
    uint32_t number = chosen_format(printer, global);
    if (number != 0)
        return number;
    number = global->binding.image_format;
    // SPIR-V's format for a `unorm float4` is that of a `float4`.
    bool is_guess = number == 0 || ((global->flags & (IR_GLOBAL_UNORM | IR_GLOBAL_SNORM)) &&
                                    !ir_image_format(number).is_normalised);
    if (number == 0 && global->declared)
        number = format_for_texel(global, is_read_and_written);
    if (number == 0 || number >= COUNT_OF(formats))
        print_refuse(printer, "a storage texture, '%s', whose format is unknown%s", name,
                     global->declared ? "" : "; --storage-format gives it one");
    if (is_guess)
        job_warning(printer->job, WARNING_WGSL_LAYOUT, printer->loc,
                    "'%s' has no format, so it is given %s; -fwgsl-storage-format or "
                    "[[vk::image_format]] gives another",
                    name, formats[number].name);
    return number;
}

const char *wgsl_format_and_access(Printer *printer, const IrGlobal *global) {
    Global *info = wgsl_global(printer, global);
    bool is_written = info->uses & USE_WRITTEN, is_both = is_written && (info->uses & USE_READ);
    uint32_t number = settle_format(printer, global, is_both);
    const char *format = info->format = formats[number].name;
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
