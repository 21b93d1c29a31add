// The tools that take one module: as, dis, val and wgsl.
#include "base/number.h"
#include "driver/backend.h"
#include "driver/dxil.h"
#include "driver/files.h"
#include "driver/tool_arguments.h"
#include "spirv/core/text.h"
#include "spirv/read/read.h"

// Returns false if the arguments asked only for information.
static bool start(UmberResult *result, ToolRequest *request, const void *given, Str *input) {
    Job *job = &result->job;
    driver_copy_struct(&request->info, sizeof request->info, given);
    if (!driver_read_tool_arguments(result, request))
        return false;

    const char *path = request->input ? request->input : "-";
    const PpFileSystem *disk = driver_file_system(result, &(UmberCompileInfo){0});
    request->input = strcmp(path, "-") == 0 ? "<stdin>" : path;
    *input =
        driver_read_input(job, disk, path, request->info.input, request->info.input_size).bytes;
    return true;
}

static void assemble(UmberResult *result, const void *given) {
    ToolRequest request = {
        .tool = TOOL_ASSEMBLE, .output = "out.spv", .environment = spirv_find_environment(STR(""))};
    Str input;
    if (!start(result, &request, given, &input))
        return;
    Words words =
        spirv_assemble(&result->job, request.input, text_decode(&result->job.arena, input),
                       request.environment->version, request.switches & KEEP_NUMBERS);
    driver_add_output(result, UMBER_OUTPUT_OBJECT, request.output, words_as_bytes(&words));
}

// Decodes bytes or words that are written in hexadecimal, as in a C array. Anything else, and so
// any binary module, is given back as it is.
static Str decode_hexadecimal(Arena *arena, Str input) {
    static const char separators[] = " \t\r\n,";
    Text bytes = {.arena = arena};
    size_t width = 0;
    const char *at = input.data + strspn(input.data, separators);
    for (; *at; at += strspn(at, separators)) {
        Str digits = {at, strcspn(at, separators)};
        at += digits.length;
        if (!str_take_prefix(&digits, "0x") && !str_take_prefix(&digits, "0X"))
            str_take_prefix(&digits, "x");
        uint64_t value;
        width = width ? width : digits.length > 2 ? 4 : 1;
        if (!number_parse_unsigned(digits, 16, &value) || value >> width * 8)
            return input;
        for (size_t i = 0; i < width; i++)
            text_putc(&bytes, (char)(value >> i * 8));
    }
    return bytes.length ? text_finish(&bytes) : input;
}

static void disassemble(UmberResult *result, const void *given) {
    Job *job = &result->job;
    ToolRequest request = {.tool = TOOL_DISASSEMBLE, .output = "-"};
    Str input;
    if (!start(result, &request, given, &input))
        return;
    input = driver_find_container(job, decode_hexadecimal(&job->arena, input), NULL);
    if (dxil_is_container(input)) {
        driver_add_output(result, UMBER_OUTPUT_LISTING, request.output,
                          driver_list_dxil(job, input));
        return;
    }
    SpirvModule module;
    SpirvParseMode mode =
        request.switches & KEEP_UNKNOWN ? SPIRV_PARSE_KEEP_UNKNOWN : SPIRV_PARSE_STRICT;
    if (!spirv_parse(job, input.data, input.length, mode, &module))
        return;
    Text listing = {.arena = &job->arena};
    spirv_disassemble(job, &module, request.switches, &listing);
    driver_add_output(result, UMBER_OUTPUT_LISTING, request.output, text_finish(&listing));
}

static void validate(UmberResult *result, const void *given) {
    ToolRequest request = {.tool = TOOL_VALIDATE};
    Str input;
    if (!start(result, &request, given, &input))
        return;
    if (dxil_is_container(input)) {
        driver_validate_dxil(&result->job, input);
        return;
    }
    SpirvValidation *validation = &request.validation;
    validation->environment = request.environment;
    validation->relaxations = request.switches & (KEEP_NUMBERS - 1);
    SpirvModule module;
    if (spirv_parse(&result->job, input.data, input.length, SPIRV_PARSE_STRICT, &module))
        spirv_validate(&result->job, &module, validation);
}

static void translate(UmberResult *result, const void *given) {
    Job *job = &result->job;
    // The writer reproduces any layout, so none is refused.
    const SpirvValidation validation = {.relaxations = SPIRV_RELAX_BEFORE_LEGALISATION |
                                                       SPIRV_RELAX_ANY_LAYOUT,
                                        .forbids_recursion = true,
                                        .is_quiet = true};
    ToolRequest request = {.tool = TOOL_WGSL, .output = "-"};
    Str input;
    SpirvModule spirv;
    if (!start(result, &request, given, &input) ||
        !spirv_parse(job, input.data, input.length, SPIRV_PARSE_STRICT, &spirv) ||
        !spirv_validate(job, &spirv, &validation))
        return;
    // With no optimisation level, floating-point arithmetic stays exactly as it is.
    const CompileOptions options = {.target = backend_wgsl.target,
                                    .vulkan.push_constants = request.push_constants,
                                    .vulkan.storage_formats = request.storage_formats};
    IrModule *module = spirv_read(job, &spirv, &options);
    driver_add_output(result, UMBER_OUTPUT_OBJECT, request.output,
                      driver_finish_module(&backend_wgsl, module, &(ShaderOrder){0}, false).object);
}

UmberResult *umber_translate_to_wgsl(UmberContext *context, const UmberToolInfo *info) {
    return driver_call(context, translate, info);
}

UmberResult *umber_validate(UmberContext *context, const UmberToolInfo *info) {
    return driver_call(context, validate, info);
}

UmberResult *umber_assemble(UmberContext *context, const UmberToolInfo *info) {
    return driver_call(context, assemble, info);
}

UmberResult *umber_disassemble(UmberContext *context, const UmberToolInfo *info) {
    return driver_call(context, disassemble, info);
}
