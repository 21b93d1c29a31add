// The pipeline from HLSL to each target.
#include "driver/arguments.h"
#include "driver/build_files.h"
#include "driver/cache.h"
#include "driver/clashes.h"
#include "driver/dxil.h"
#include "driver/edits.h"
#include "driver/files.h"
#include "driver/outputs.h"
#include "dxil/container/pdb.h"
#include "hlsl/lower/lower.h"
#include "ir/text.h"
#include "opt/opt.h"
#include "spirv/core/module.h"

static Shader print_module(const IrModule *module) {
    Text text = {.arena = &module->job->arena};
    ir_print_module(&text, module);
    return (Shader){.object = text_finish(&text)};
}

Shader driver_finish_module(const Backend *backend, IrModule *module, const ShaderOrder *order,
                            bool stops_at_ir) {
    if (backend->prepare)
        backend->prepare(module);
    if (!opt_module(module))
        return (Shader){.object = STR("")};
    if (stops_at_ir)
        return print_module(module);
    if (backend->legalise)
        backend->legalise(module);
    return module->job->error_count == 0 ? backend->write(module, order)
                                         : (Shader){.object = STR("")};
}

// Uses the tokens up.
static Shader compile_tokens(UmberResult *result, const Request *request, Preprocessor *pp,
                             Tokens tokens, UmberCache *cache) {
    Job *job = &result->job;
    const CompileOptions *options = &request->compile;
    ShaderOrder order = {.is_described =
                             request->reflection_path || request->root_signature_path ||
                             request->extract_root_signature || options->dxil.makes_pdb ||
                             (request->wants_all_outputs && request->backend->has_container)};
    if (request->new_root_signature)
        order.root_signature =
            driver_load_root_signature(result, request, request->new_root_signature);
    else if (request->backend->has_container)
        order.root_signature = driver_root_signature(job, options, pp, vec_last(&tokens).loc);
    if (options->dxil.root_signature_only)
        return (Shader){.object =
                            driver_root_signature_container(job, options, order.root_signature)};
    IrModule *module =
        hlsl_to_ir(job, options, tokens, cache ? driver_checked_definitions(cache) : NULL);
    if (!module)
        return (Shader){0};
    return request->emit_source_ir
               ? print_module(module)
               : driver_finish_module(request->backend, module, &order, request->emit_ir);
}

static void compile_source(UmberResult *result, Request *request, PpFileData input,
                           UmberCache *cache) {
    Job *job = &result->job;
    Preprocessor *pp = pp_create(job, &request->pp);
    if (request->preprocess_only) {
        driver_add_output(result, UMBER_OUTPUT_PREPROCESSED, request->preprocessed_path,
                          pp_text(pp, request->input, input, &result->dependencies));
        return;
    }
    Tokens tokens = pp_tokens(pp, request->input, input, &result->dependencies);
    if (job->error_count > 0 || request->dependencies_only)
        return;
    Shader shader = compile_tokens(result, request, pp, tokens, cache);
    if (job->error_count == 0)
        driver_add_shader_outputs(result, request, &shader);
}

static void describe_binary(UmberResult *result, const Request *request, Str binary) {
    Job *job = &result->job;
    SpirvModule module;
    if (dxil_is_pdb(binary))
        binary = driver_find_container(job, binary, NULL);
    if (dxil_is_container(binary))
        dxil_split_parts(job, binary);
    else if (!spirv_parse(job, binary.data, binary.length, SPIRV_PARSE_KEEP_UNKNOWN, &module))
        return;
    driver_add_shader_outputs(result, request, &(Shader){.object = binary});
}

static PpFileData read_input(UmberResult *result, const UmberCompileInfo *info, Request *request) {
    Job *job = &result->job;
    const PpFileSystem *files = request->is_binary ? request->binary_files : request->pp.files;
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
    driver_add_planned_outputs(result, request);
    driver_note_part_files(result, request);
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
    result->paths_are_names = info.flags & UMBER_PATHS_ARE_NAMES;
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
