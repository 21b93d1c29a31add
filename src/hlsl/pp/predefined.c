// The macros that exist before the source starts: dxc's own, and those of -D.
#include "hlsl/pp/state.h"

static const struct {
    char name[20];
    MacroKind kind;
} computed[] = {
    {"__FILE__", MACRO_FILE},
    {"__LINE__", MACRO_LINE},
    {"__BASE_FILE__", MACRO_BASE_FILE},
    {"__INCLUDE_LEVEL__", MACRO_INCLUDE_LEVEL},
    {"__COUNTER__", MACRO_COUNTER},
    {"_Pragma", MACRO_PRAGMA},
    {"__has_include", MACRO_HAS_INCLUDE},
    {"__has_feature", MACRO_HAS_FEATURE},
    {"__has_extension", MACRO_HAS_FEATURE},
    {"__has_builtin", MACRO_HAS_FEATURE},
    {"__has_attribute", MACRO_HAS_FEATURE},
};

// The version is that of the dxc whose behaviour is followed. The clock is never read, so that
// the same input always gives the same bytes.
static const char constant[] = "#define __hlsl_dx_compiler 1\n"
                               "#define __DXC_VERSION_MAJOR 1\n"
                               "#define __DXC_VERSION_MINOR 9\n"
                               "#define __DXC_VERSION_RELEASE 2607\n"
                               "#define __DXC_VERSION_COMMITS 0\n"
                               "#define __SHADER_STAGE_PIXEL 0\n"
                               "#define __SHADER_STAGE_VERTEX 1\n"
                               "#define __SHADER_STAGE_GEOMETRY 2\n"
                               "#define __SHADER_STAGE_HULL 3\n"
                               "#define __SHADER_STAGE_DOMAIN 4\n"
                               "#define __SHADER_STAGE_COMPUTE 5\n"
                               "#define __SHADER_STAGE_LIBRARY 6\n"
                               "#define __SHADER_STAGE_MESH 13\n"
                               "#define __SHADER_STAGE_AMPLIFICATION 14\n"
                               "#define __DATE__ \"Jan  1 1970\"\n"
                               "#define __TIME__ \"00:00:00\"\n";

// dxc is made from clang, and keeps these. Headers that are shared with C++ test them.
static const char inherited[] = "#define __clang__ 1\n"
                                "#define __clang_major__ 3\n"
                                "#define __clang_minor__ 7\n"
                                "#define __clang_patchlevel__ 0\n"
                                "#define __llvm__ 1\n"
                                "#define __GNUC__ 4\n"
                                "#define __GNUC_MINOR__ 2\n"
                                "#define __GNUC_PATCHLEVEL__ 1\n"
                                "#define __LITTLE_ENDIAN__ 1\n"
                                "#define __BYTE_ORDER__ 1234\n"
                                "#define __ORDER_LITTLE_ENDIAN__ 1234\n"
                                "#define __ORDER_BIG_ENDIAN__ 4321\n"
                                "#define __FLT_RADIX__ 2\n"
                                "#define __FLT_MANT_DIG__ 24\n"
                                "#define __FLT_DIG__ 6\n"
                                "#define __FLT_MIN_EXP__ (-125)\n"
                                "#define __FLT_MAX_EXP__ 128\n"
                                "#define __FLT_DENORM_MIN__ 1.40129846e-45F\n"
                                "#define __FLT_MIN__ 1.17549435e-38F\n"
                                "#define __FLT_EPSILON__ 1.19209290e-7F\n"
                                "#define __FLT_MAX__ 3.40282347e+38F\n"
                                "#define __DBL_MANT_DIG__ 53\n"
                                "#define __DBL_DIG__ 15\n"
                                "#define __DBL_MIN_EXP__ (-1021)\n"
                                "#define __DBL_MAX_EXP__ 1024\n"
                                "#define __DBL_DENORM_MIN__ 4.9406564584124654e-324\n"
                                "#define __DBL_MIN__ 2.2250738585072014e-308\n"
                                "#define __DBL_EPSILON__ 2.2204460492503131e-16\n"
                                "#define __DBL_MAX__ 1.7976931348623157e+308\n";

_Static_assert(STAGE_LIBRARY == 6 && STAGE_MESH == 13, "__SHADER_STAGE_* are the values of Stage");

static void put_number(Text *text, const char *name, uint32_t value) {
    text_format(text, "#define %s %u\n", name, value);
}

static void put_definition(Text *text, const char *definition) {
    const char *equals = strchr(definition, '=');
    text_puts(text, "#define ");
    for (const char *at = definition; *at; at++)
        text_putc(text, (char)(at == equals || *at == '\n' ? ' ' : *at));
    // The empty line stops a final backslash from joining the next definition.
    text_puts(text, equals ? "\n\n" : " 1\n");
}

Str pp_predefine(Preprocessor *pp) {
    Job *job = pp->job;
    Macro *macros = NEW_ARRAY(&job->arena, Macro, COUNT_OF(computed));
    for (size_t i = 0; i < COUNT_OF(computed); i++) {
        macros[i].name = atom_intern(&job->atoms, str_of(computed[i].name));
        macros[i].kind = (uint8_t)computed[i].kind;
        pp_set_macro(pp, macros[i].name, &macros[i]);
    }

    const CompileOptions *options = pp->options->compile;
    Text text = {.arena = &job->arena};
    text_append(&text, (Str){constant, sizeof constant - 1});
    text_append(&text, (Str){inherited, sizeof inherited - 1});
    put_number(&text, "__HLSL_VERSION", options->language_version);
    if (options->shader_model != 0) {
        put_number(&text, "__SHADER_TARGET_STAGE", (uint32_t)options->stage);
        put_number(&text, "__SHADER_TARGET_MAJOR", 6);
        put_number(&text, "__SHADER_TARGET_MINOR", options->shader_model - 60);
    }
    if (options->native_16_bit)
        put_number(&text, "__HLSL_ENABLE_16_BIT", 1);
    if (options->target->language.has_vk_namespace) {
        put_number(&text, "__spirv__", 1);
        put_number(&text, "__SPIRV_MAJOR_VERSION__", options->vulkan.spirv_version / 10);
        put_number(&text, "__SPIRV_MINOR_VERSION__", options->vulkan.spirv_version % 10);
    }
    if (options->target->macro != NULL)
        put_number(&text, options->target->macro, 1);
    for (uint32_t i = 0; i < pp->options->defines.count; i++)
        put_definition(&text, pp->options->defines.items[i]);
    return text_finish(&text);
}
