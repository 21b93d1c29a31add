// The pipeline from HLSL to each target.
#include "driver/arguments.h"
#include "driver/build_files.h"
#include "driver/dxil.h"
#include "driver/files.h"
#include "driver/reflection.h"
#include "dxil/write/write.h"
#include "hlsl/lower/lower.h"
#include "ir/text.h"
#include "opt/opt.h"
#include "spirv/core/text.h"
#include "spirv/val/val.h"
#include "spirv/write/write.h"
#include "wgsl/write.h"

static Str print_module(const IrModule *module) {
    Text text = {.arena = &module->job->arena};
    ir_print_module(&text, module);
    return text_finish(&text);
}

// Holds the output to the rules that the target environment and the layout flags select.
static void validate_spirv(Job *job, const VulkanOptions *options, const Words *words) {
    SpirvValidation validation = {
        .environment = spirv_environment_for(options->vulkan_version, options->spirv_version),
        .preface =
            "the SPIR-V is invalid, by a fault in umber or in inline SPIR-V (-Vd skips this check): ",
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

// Returns the compiled shader, in the job's arena. After an error the result does not matter.
static Str compile_tokens(Job *job, const Request *request, Preprocessor *pp, Tokens tokens) {
    const CompileOptions *options = &request->compile;
    Str root_signature = driver_root_signature(job, options, pp, tokens.items[0].loc);
    if (options->dxil.root_signature_only)
        return driver_root_signature_container(job, options, root_signature);
    IrModule *module = hlsl_to_ir(job, options, tokens);
    if (!module || (!request->emit_source_ir && !opt_module(module)))
        return STR("");
    if (request->emit_source_ir || request->emit_ir)
        return print_module(module);
    if (options->target == TARGET_DXIL)
        return dxil_write(module, root_signature);
    if (options->target == TARGET_WGSL)
        return wgsl_write(module);
    Words words = {0};
    spirv_write(module, options, &words);
    if (job->error_count == 0 && !options->skip_validation)
        validate_spirv(job, &options->vulkan, &words);
    return (Str){(const char *)words.items, words.count * sizeof *words.items};
}

// Returns the text of -Fc, followed by a null.
static Str list_object(Job *job, const Request *request, Str object) {
    Target target = request->compile.target;
    if (target == TARGET_WGSL || request->emit_ir || request->emit_source_ir)
        return object;
    if (target == TARGET_DXIL)
        return driver_list_dxil(job, object);
    SpirvModule module;
    Text listing = {.arena = &job->arena};
    if (spirv_parse(job, object.data, object.length, SPIRV_PARSE_KEEP_UNKNOWN, &module))
        spirv_disassemble(job, &module, 0, &listing);
    return text_finish(&listing);
}

static void add_compiled_outputs(UmberResult *result, const Request *request, Str object) {
    driver_add_output(result, UMBER_OUTPUT_OBJECT, request->object_path, object);
    if (request->header_path)
        driver_add_header(result, request, object);
    if (request->listing_path)
        driver_add_output(result, UMBER_OUTPUT_LISTING, request->listing_path,
                          list_object(&result->job, request, object));
}

// WGSL has SPIR-V's interface, and stripped DXIL lacks names, so those are compiled once more.
static void add_reflection(UmberResult *result, Request request, Preprocessor *pp, Tokens tokens,
                           Str object) {
    Job *job = &result->job;
    CompileOptions *options = &request.compile;
    bool is_wgsl = options->target == TARGET_WGSL;
    if (is_wgsl || (options->target == TARGET_DXIL && options->dxil.strip_reflection)) {
        options->target = is_wgsl ? TARGET_SPIRV : TARGET_DXIL;
        options->dxil.strip_reflection = false;
        job->disabled_warnings = UINT64_MAX; // they have been given
        job->warning_changes.count = 0;
        object = compile_tokens(job, &request, pp, tokens);
    }
    if (job->error_count == 0)
        driver_add_reflection(result, object, is_wgsl ? "wgsl" : NULL, request.reflection_path);
}

static PpFileData read_input(UmberResult *result, const UmberCompileInfo *info, Request *request) {
    Job *job = &result->job;
    PpFileData data =
        driver_read_input(job, request->pp.files, request->input, info->source, info->source_size);
    if (strcmp(request->input, "-") == 0)
        request->input = "<stdin>";
    else
        vec_push(&job->arena, &result->dependencies, request->input);
    return data;
}

static void choose_default_paths(Job *job, const UmberCompileInfo *info, Request *request) {
    if (request->preprocess_only && !request->preprocessed_path)
        request->preprocessed_path = strcmp(request->input, "-") == 0
                                         ? "-"
                                         : driver_with_extension(&job->arena, request->input, ".i");
    if (info->flags & UMBER_LIST_BY_DEFAULT && !request->preprocess_only &&
        !request->dependencies_only && !request->object_path && !request->header_path &&
        !request->listing_path && !request->reflection_path)
        request->listing_path = "-";
}

static void check_outputs_spare_sources(UmberResult *result) {
    for (uint32_t i = 0; i < result->outputs.count; i++) {
        const char *path = result->outputs.items[i].path;
        for (uint32_t j = 0; path && j < result->dependencies.count; j++)
            if (strcmp(path, result->dependencies.items[j]) == 0)
                driver_bad_arguments(result, "the output '%s' would replace a source file", path);
    }
}

static void add_information(UmberResult *result, const Request *request) {
    Text text = {.arena = &result->job.arena};
    if (request->help)
        driver_print_help(&text);
    else
        text_format(&text, "umber %s\n", umber_version());
    driver_add_output(result, request->help ? UMBER_OUTPUT_HELP : UMBER_OUTPUT_VERSION, "-",
                      text_finish(&text));
}

static void compile(UmberResult *result, const void *given) {
    Job *job = &result->job;
    UmberCompileInfo info;
    driver_copy_struct(&info, sizeof info, given);
    Request request;
    driver_read_arguments(result, &info, &request);
    if (request.help || request.version) {
        add_information(result, &request);
        return;
    }
    bool wants_depfile = request.dependencies_only || request.write_depfile || request.depfile_path;
    choose_default_paths(job, &info, &request);
    PpFileData input = read_input(result, &info, &request);

    Preprocessor *pp = pp_create(job, &request.pp);
    if (request.preprocess_only) {
        driver_add_output(result, UMBER_OUTPUT_PREPROCESSED, request.preprocessed_path,
                          pp_text(pp, request.input, input, &result->dependencies));
    } else {
        Tokens tokens = pp_tokens(pp, request.input, input, &result->dependencies);
        if (job->error_count == 0 && !request.dependencies_only) {
            Str object = compile_tokens(job, &request, pp, tokens);
            if (job->error_count == 0)
                add_compiled_outputs(result, &request, object);
            if (job->error_count == 0 && request.reflection_path)
                add_reflection(result, request, pp, tokens, object);
        }
    }
    if (wants_depfile && job->error_count == 0)
        driver_add_depfile(result, &request);
    check_outputs_spare_sources(result);
}

UmberResult *umber_compile(UmberContext *context, const UmberCompileInfo *info) {
    return driver_call(context, compile, info);
}
