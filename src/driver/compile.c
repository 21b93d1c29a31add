// The pipeline from HLSL to each target.
#include "driver/arguments.h"
#include "driver/build_files.h"
#include "driver/cache.h"
#include "driver/clashes.h"
#include "driver/dxil.h"
#include "driver/files.h"
#include "driver/outputs.h"
#include "dxil/container/container.h"
#include "dxil/write/write.h"
#include "hlsl/lower/lower.h"
#include "ir/text.h"
#include "opt/opt.h"
#include "spirv/core/text.h"
#include "spirv/val/val.h"
#include "spirv/write/write.h"
#include "wgsl/write.h"

// One compile, from its tokens on.
typedef struct Compile {
    UmberResult *result;
    Request *request;
    Preprocessor *pp;
    CheckedDefinitions *checked; // null without a cache
    WgslInterface wgsl;
} Compile;

static Str print_module(const IrModule *module) {
    Text text = {.arena = &module->job->arena};
    ir_print_module(&text, module);
    return text_finish(&text);
}

// Holds the output to the rules that the target environment and the layout flags select.
static void validate_spirv(Job *job, const VulkanOptions *options, const SpirvOutput *output) {
    const Words *words = &output->words;
    SpirvValidation validation = {
        .environment = spirv_environment_for(options->vulkan_version, options->spirv_version),
        .preface = "this gives invalid SPIR-V (-Vd skips the check): ",
        .origins = output->origins,
        .is_quiet = true};
    if (options->layout == VULKAN_LAYOUT_RELAXED)
        validation.relaxations = SPIRV_RELAX_BLOCK_LAYOUT;
    else if (options->layout != VULKAN_LAYOUT_GL)
        validation.relaxations = SPIRV_RELAX_SCALAR_LAYOUT;
    SpirvModule module;
    if (spirv_parse(job, words->items, words->count * sizeof *words->items, SPIRV_PARSE_STRICT,
                    &module))
        spirv_validate(job, &module, &validation);
    else
        job_note(job, 0, "%sit cannot be parsed", validation.preface);
}

// Returns the compiled shader, in the job's arena, and uses the tokens up. After an error the
// result does not matter.
static Str compile_tokens(Compile *compile, const CompileOptions *options, Tokens tokens) {
    Job *job = &compile->result->job;
    const Request *request = compile->request;
    Str root_signature = driver_root_signature(job, options, compile->pp, vec_last(&tokens).loc);
    if (options->dxil.root_signature_only)
        return driver_root_signature_container(job, options, root_signature);
    IrModule *module = hlsl_to_ir(job, options, tokens, compile->checked);
    if (module && options->target == &target_wgsl && options->keep_functions)
        wgsl_keep_functions(module);
    if (!module || (!request->emit_source_ir && !opt_module(module)))
        return STR("");
    if (request->emit_source_ir || request->emit_ir)
        return print_module(module);
    if (options->target == &target_dxil)
        return dxil_write(module, root_signature, NULL);
    if (options->target == &target_wgsl)
        return wgsl_write(module, &compile->wgsl);
    SpirvOutput output = {0};
    spirv_write(module, options, &output);
    if (job->error_count == 0 && !options->skip_validation)
        validate_spirv(job, &options->vulkan, &output);
    return (Str){(const char *)output.words.items, output.words.count * sizeof(uint32_t)};
}

// WGSL has SPIR-V's interface, and stripped DXIL lacks parts, so those are compiled once more.
static bool needs_compile_to_describe(const Request *request) {
    const CompileOptions *options = &request->compile;
    bool is_described =
        request->reflection_path || request->root_signature_path || request->extract_root_signature;
    bool is_stripped = options->dxil.strip_reflection || options->dxil.strip_root_signature;
    return is_described &&
           (options->target == &target_wgsl || (options->target == &target_dxil && is_stripped));
}

static Str compile_to_describe(Compile *compile, Tokens tokens) {
    Job *job = &compile->result->job;
    CompileOptions options = compile->request->compile;
    if (options.target == &target_wgsl) {
        // Vulkan must allow all that WGSL does, and keep a buffer that only lends its counter.
        options.target = &target_spirv;
        options.skip_validation = true;
        options.vulkan.vulkan_version = 11;
        options.vulkan.spirv_version = 13;
        options.vulkan.extensions.count = 0;
        options.vulkan.preserve_bindings = true;
    }
    options.dxil.strip_reflection = options.dxil.strip_root_signature = false;
    uint64_t disabled_warnings = job->disabled_warnings;
    job->disabled_warnings = UINT64_MAX; // they have been given
    job->warning_changes.count = 0;
    Str whole = compile_tokens(compile, &options, tokens);
    job->disabled_warnings = disabled_warnings;
    return whole;
}

static void compile_source(UmberResult *result, Request *request, PpFileData input,
                           UmberCache *cache) {
    Job *job = &result->job;
    Compile compile = {.result = result, .request = request, .pp = pp_create(job, &request->pp)};
    compile.checked = cache ? driver_checked_definitions(cache) : NULL;
    if (request->preprocess_only) {
        driver_add_output(result, UMBER_OUTPUT_PREPROCESSED, request->preprocessed_path,
                          pp_text(compile.pp, request->input, input, &result->dependencies));
        return;
    }
    Tokens tokens = pp_tokens(compile.pp, request->input, input, &result->dependencies);
    if (job->error_count > 0 || request->dependencies_only)
        return;
    Tokens copy = tokens;
    copy.items = needs_compile_to_describe(request)
                     ? COPY_ARRAY(&job->arena, tokens.items, tokens.capacity)
                     : NULL;
    Str object = compile_tokens(&compile, &request->compile, tokens), whole = object;
    if (job->error_count == 0 && copy.items)
        whole = compile_to_describe(&compile, copy);
    if (job->error_count == 0)
        driver_add_shader_outputs(result, request, object, whole,
                                  request->wgsl ? &compile.wgsl : NULL);
}

static void describe_binary(UmberResult *result, const Request *request, Str binary) {
    Job *job = &result->job;
    SpirvModule module;
    if (dxil_is_container(binary))
        dxil_split_parts(job, binary);
    else if (!spirv_parse(job, binary.data, binary.length, SPIRV_PARSE_KEEP_UNKNOWN, &module))
        return;
    driver_add_shader_outputs(result, request, binary, binary, NULL);
}

static PpFileData read_input(UmberResult *result, const UmberCompileInfo *info, Request *request) {
    Job *job = &result->job;
    const PpFileSystem *files = request->pp.files;
    // A cache holds files as text, with their encoding and line ends changed.
    if (request->is_binary)
        files = driver_file_system(
            result, &(UmberCompileInfo){.read_file = info->read_file, .user = info->user});
    if (info->source)
        driver_note_input(result, request->input, NULL);
    PpFileData data =
        driver_read_input(job, files, request->input, info->source, info->source_size);
    if (strcmp(request->input, "-") == 0)
        request->input = "<stdin>";
    else
        vec_push(&job->arena, &result->dependencies, request->input);
    return data;
}

static void find_files(UmberResult *result, const UmberCompileInfo *info, Request *request) {
    driver_add_empty_outputs(result, request);
    // Standard input can be read only once.
    if (info->flags & UMBER_FIND_INCLUDES && !request->is_binary &&
        strcmp(request->input, "-") != 0) {
        PpFileData input = read_input(result, info, request);
        pp_tokens(pp_create(&result->job, &request->pp), request->input, input,
                  &result->dependencies);
    } else {
        driver_note_input(result, request->input, NULL);
    }
}

static void add_help(UmberResult *result) {
    Text text = {.arena = &result->job.arena};
    driver_print_help(&text);
    driver_add_output(result, UMBER_OUTPUT_HELP, "-", text_finish(&text));
}

static void compile(UmberResult *result, const void *given) {
    Job *job = &result->job;
    UmberCompileInfo info;
    driver_copy_struct(&info, sizeof info, given);
    result->only_finds_files = info.flags & UMBER_FIND_FILES;
    Request request;
    driver_read_arguments(result, &info, &request);
    if (request.help)
        add_help(result);
    else if (request.version)
        driver_add_version(result);
    if (request.help || request.version)
        return;
    // Only now is it known which file the messages must not replace.
    result->messages_path = request.messages_path;
    driver_settle_paths(job, &request, info.flags & UMBER_LIST_BY_DEFAULT);
    if (result->only_finds_files) {
        find_files(result, &info, &request);
        return;
    }
    PpFileData input = read_input(result, &info, &request);
    if (request.is_binary)
        describe_binary(result, &request, input.bytes);
    else
        compile_source(result, &request, input, info.cache);
    if (request.depfile_path && job->error_count == 0)
        driver_add_depfile(result, &request);
    if (request.show_includes)
        driver_add_include_list(result, &request);
}

UmberResult *umber_compile(UmberContext *context, const UmberCompileInfo *info) {
    return driver_call(context, compile, info);
}
