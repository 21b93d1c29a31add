// The tools' flags: one row for each, and how a command line is read.
#include "driver/tool_arguments.h"

#include "base/number.h"
#include "spirv/core/text.h"
#include "text/wgsl/write.h"

typedef struct ToolFlag {
    char name[34], value[12];
    uint8_t tools;
    uint32_t bit;
    char help[60];
} ToolFlag;

static const ToolFlag tool_flags[] = {
    {"-o", "FILE", TOOL_ASSEMBLE, GIVE_OUTPUT, "the output; out.spv by default"},
    {"-o", "FILE", TOOL_DISASSEMBLE | TOOL_WGSL, GIVE_OUTPUT,
     "the output; standard output by default"},
    {"--target-env", "ENV", TOOL_ASSEMBLE, GIVE_ENVIRONMENT, "sets the version; spv1.6 by default"},
    {"--preserve-numeric-ids", "", TOOL_ASSEMBLE, KEEP_NUMBERS,
     "give an id such as %7 that number"},
    {"--raw-id", "", TOOL_DISASSEMBLE, SPIRV_LIST_RAW_IDS, "show ids as numbers"},
    {"--no-header", "", TOOL_DISASSEMBLE, SPIRV_LIST_NO_HEADER, "leave out the header"},
    {"--no-indent", "", TOOL_DISASSEMBLE, SPIRV_LIST_NO_INDENT, "do not align the opcodes"},
    {"--nested-indent", "", TOOL_DISASSEMBLE, SPIRV_LIST_NESTED, "indent blocks by their depth"},
    {"--reorder-blocks", "", TOOL_DISASSEMBLE, SPIRV_LIST_REORDERED,
     "put blocks in structured order"},
    {"--offsets", "", TOOL_DISASSEMBLE, SPIRV_LIST_OFFSETS, "show each instruction's byte offset"},
    {"--comment", "", TOOL_DISASSEMBLE, SPIRV_LIST_COMMENTS, "add headings, and the ids of names"},
    {"--color", "", TOOL_DISASSEMBLE, SPIRV_LIST_COLOUR, "colour the listing for a terminal"},
    {"--no-color", "", TOOL_DISASSEMBLE, NO_COLOUR, "do not, which is the default"},
    {"--handle-unknown-opcodes", "", TOOL_DISASSEMBLE, KEEP_UNKNOWN, "list them as OpUnknown"},
    {"--target-env", "ENV", TOOL_VALIDATE, GIVE_ENVIRONMENT,
     "whose rules apply; spv1.6 by default"},
    {"--relax-logical-pointer", "", TOOL_VALIDATE, SPIRV_RELAX_LOGICAL_POINTERS,
     "let logical pointers be stored, chosen and returned"},
    {"--relax-block-layout", "", TOOL_VALIDATE, SPIRV_RELAX_BLOCK_LAYOUT,
     "align vectors as scalars; implied by vulkan1.1"},
    {"--uniform-buffer-standard-layout", "", TOOL_VALIDATE, SPIRV_RELAX_UNIFORM_LAYOUT,
     "lay out uniform buffers as storage buffers"},
    {"--scalar-block-layout", "", TOOL_VALIDATE, SPIRV_RELAX_SCALAR_LAYOUT,
     "align all in a buffer as its scalars"},
    {"--workgroup-scalar-block-layout", "", TOOL_VALIDATE, SPIRV_RELAX_WORKGROUP_SCALAR_LAYOUT,
     "the same for Workgroup blocks"},
    {"--skip-block-layout", "", TOOL_VALIDATE, SPIRV_RELAX_ANY_LAYOUT,
     "accept any offsets and strides"},
    {"--relax-struct-store", "", TOOL_VALIDATE, SPIRV_RELAX_STRUCT_STORE,
     "let a struct be stored as another of its layout"},
    {"--allow-localsizeid", "", TOOL_VALIDATE, SPIRV_RELAX_LOCAL_SIZE_ID,
     "allow LocalSizeId before vulkan1.3"},
    {"--allow-offset-texture-operand", "", TOOL_VALIDATE, SPIRV_RELAX_TEXTURE_OFFSET,
     "allow image offsets that are not constant"},
    {"--allow-vulkan-32-bit-bitwise", "", TOOL_VALIDATE, SPIRV_RELAX_BITWISE_WIDTH,
     "allow bit fields of any width"},
    {"--before-hlsl-legalization", "", TOOL_VALIDATE, SPIRV_RELAX_BEFORE_LEGALISATION,
     "allow what HLSL's legalisation removes"},
    {"--max-struct-members", "N", TOOL_VALIDATE, GIVE_LIMIT + SPIRV_LIMIT_STRUCT_MEMBERS,
     "16383 by default"},
    {"--max-struct-depth", "N", TOOL_VALIDATE, GIVE_LIMIT + SPIRV_LIMIT_STRUCT_DEPTH,
     "255 by default"},
    {"--max-local-variables", "N", TOOL_VALIDATE, GIVE_LIMIT + SPIRV_LIMIT_LOCAL_VARIABLES,
     "524287 by default"},
    {"--max-global-variables", "N", TOOL_VALIDATE, GIVE_LIMIT + SPIRV_LIMIT_GLOBAL_VARIABLES,
     "65535 by default"},
    {"--max-switch-branches", "N", TOOL_VALIDATE, GIVE_LIMIT + SPIRV_LIMIT_SWITCH_BRANCHES,
     "16383 by default"},
    {"--max-function-args", "N", TOOL_VALIDATE, GIVE_LIMIT + SPIRV_LIMIT_FUNCTION_ARGUMENTS,
     "255 by default"},
    {"--max-control-flow-nesting-depth", "N", TOOL_VALIDATE, GIVE_LIMIT + SPIRV_LIMIT_NESTING_DEPTH,
     "1023 by default"},
    {"--max-access-chain-indexes", "N", TOOL_VALIDATE, GIVE_LIMIT + SPIRV_LIMIT_INDEXES,
     "255 by default"},
    {"--max-id-bound", "N", TOOL_VALIDATE, GIVE_LIMIT + SPIRV_LIMIT_ID_BOUND, "4194303 by default"},
    {"--buffer-descriptor-layout", "SIZE:ALIGN", TOOL_VALIDATE,
     GIVE_DESCRIPTOR + SPIRV_DESCRIPTOR_BUFFER, "of buffers and acceleration structures in a heap"},
    {"--image-descriptor-layout", "SIZE:ALIGN", TOOL_VALIDATE,
     GIVE_DESCRIPTOR + SPIRV_DESCRIPTOR_IMAGE, "of images in a heap"},
    {"--sampler-descriptor-layout", "SIZE:ALIGN", TOOL_VALIDATE,
     GIVE_DESCRIPTOR + SPIRV_DESCRIPTOR_SAMPLER, "of samplers in a heap"},
    {"--tensor-descriptor-layout", "SIZE:ALIGN", TOOL_VALIDATE,
     GIVE_DESCRIPTOR + SPIRV_DESCRIPTOR_TENSOR, "of tensors in a heap"},
    {"--bind-push-constants", "GROUP:N", TOOL_WGSL, GIVE_PUSH_CONSTANTS,
     "make push constants a uniform buffer at binding N"},
    {"--storage-format", "NAME=FORMAT", TOOL_WGSL, GIVE_STORAGE_FORMAT,
     "the format of a storage texture; NAME may be *"},
    {"--help", "", TOOL_ALL, SHOW_HELP, "print this"},
    {"-h", "", TOOL_ALL, SHOW_HELP, "the same"},
    {"--version", "", TOOL_ALL, SHOW_VERSION, "print the version"},
};

// Leaves in `argument` whatever follows the flag's name and an equals sign.
static const ToolFlag *find_flag(UmberResult *result, Tool tool, Str *argument) {
    for (size_t i = 0; i < COUNT_OF(tool_flags); i++) {
        const ToolFlag *flag = &tool_flags[i];
        Str rest = *argument;
        if ((flag->tools & tool) && str_take_prefix(&rest, flag->name) &&
            (rest.length == 0 || (*flag->value && str_take_prefix(&rest, "=")))) {
            *argument = rest;
            return flag;
        }
    }
    driver_bad_arguments(result, "unknown flag '%s'", argument->data);
}

static void set_environment(UmberResult *result, ToolRequest *request, const char *name) {
    request->environment = spirv_find_environment(str_of(name));
    if (request->environment)
        return;
    Text names = {.arena = &result->job.arena};
    spirv_list_environments(&names);
    driver_bad_arguments(result, "unknown environment '%s'; expected one of %s", name,
                         text_finish(&names).data);
}

static uint32_t read_count(UmberResult *result, const ToolFlag *flag, Str digits) {
    uint64_t count;
    if (!number_parse_unsigned(digits, 10, &count) || count == 0 || count > UINT32_MAX)
        driver_bad_arguments(result, "%s needs %s, in positive numbers", flag->name, flag->value);
    return (uint32_t)count;
}

static void set_number(UmberResult *result, ToolRequest *request, const ToolFlag *flag,
                       const char *value) {
    if (flag->bit & GIVE_LIMIT) {
        request->validation.limits[flag->bit - GIVE_LIMIT] =
            read_count(result, flag, str_of(value));
        return;
    }
    size_t colon = strcspn(value, ":");
    SpirvDescriptorLayout *layout = &request->validation.descriptors[flag->bit - GIVE_DESCRIPTOR];
    layout->size = read_count(result, flag, (Str){value, colon});
    layout->alignment = read_count(result, flag, str_of(value + colon + (value[colon] != 0)));
}

static void add_storage_format(UmberResult *result, ToolRequest *request, const char *value) {
    Arena *arena = &result->job.arena;
    if (!wgsl_is_format_choice(value))
        driver_bad_arguments(
            result, "--storage-format needs NAME=FORMAT, with a format such as rgba8unorm");
    vec_push(arena, &request->storage_formats, str_copy(arena, str_of(value)));
}

static VulkanSlot read_slot(UmberResult *result, const ToolFlag *flag, const char *value) {
    size_t colon = strcspn(value, ":");
    uint64_t group, binding;
    if (!value[colon] || !number_parse_unsigned((Str){value, colon}, 10, &group) ||
        !number_parse_unsigned(str_of(value + colon + 1), 10, &binding) ||
        (group | binding) > INT32_MAX)
        driver_bad_arguments(result, "%s needs %s, in numbers", flag->name, flag->value);
    return (VulkanSlot){true, (uint32_t)group, (uint32_t)binding};
}

static void read_arguments(UmberResult *result, ToolRequest *request) {
    Arena *arena = &result->job.arena;
    const UmberToolInfo *info = &request->info;
    for (size_t i = 0; i < info->argument_count; i++) {
        Str argument = str_of(str_copy(arena, str_of(info->arguments[i])));
        if (argument.length < 2 || argument.data[0] != '-') {
            if (request->input)
                driver_bad_arguments(result, "more than one input: '%s' and '%s'", request->input,
                                     argument.data);
            request->input = argument.data;
            continue;
        }
        const ToolFlag *flag = find_flag(result, request->tool, &argument);
        if (*flag->value && argument.length == 0 && ++i == info->argument_count)
            driver_bad_arguments(result, "%s needs a value", flag->name);
        const char *value = argument.length ? argument.data : info->arguments[i];
        if (flag->bit & (GIVE_LIMIT | GIVE_DESCRIPTOR))
            set_number(result, request, flag, value);
        else
            request->switches |= flag->bit;
        if (flag->bit == NO_COLOUR)
            request->switches &= ~(uint32_t)SPIRV_LIST_COLOUR;
        if (flag->bit == GIVE_OUTPUT)
            request->output = str_copy(arena, str_of(value));
        if (flag->bit == GIVE_PUSH_CONSTANTS)
            request->push_constants = read_slot(result, flag, value);
        if (flag->bit == GIVE_STORAGE_FORMAT)
            add_storage_format(result, request, value);
        if (flag->bit == GIVE_ENVIRONMENT)
            set_environment(result, request, value);
    }
}

static void add_help(UmberResult *result, Tool tool) {
    Text text = {.arena = &result->job.arena};
    text_format(&text,
                "Usage: umber %s [FLAGS] [FILE]\n\nThe input is standard input by default.\n\n",
                tool == TOOL_ASSEMBLE   ? "as"
                : tool == TOOL_VALIDATE ? "val"
                : tool == TOOL_WGSL     ? "wgsl"
                                        : "dis");
    for (size_t i = 0; i < COUNT_OF(tool_flags); i++) {
        const ToolFlag *flag = &tool_flags[i];
        if (flag->tools & tool)
            text_format(&text, "  %-*s %s\n", tool == TOOL_VALIDATE ? 39 : 29,
                        str_format(text.arena, "%s %s", flag->name, flag->value), flag->help);
    }
    driver_add_output(result, UMBER_OUTPUT_HELP, "-", text_finish(&text));
}

bool driver_read_tool_arguments(UmberResult *result, ToolRequest *request) {
    driver_check_arguments(result, request->info.arguments, request->info.argument_count);
    read_arguments(result, request);
    if (request->switches & SHOW_HELP)
        add_help(result, request->tool);
    else if (request->switches & SHOW_VERSION)
        driver_add_version(result);
    return !(request->switches & (SHOW_HELP | SHOW_VERSION));
}
