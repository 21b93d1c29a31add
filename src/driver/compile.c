// The pipeline from HLSL to each target.
#include "base/trace.h"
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
    Job *job = module->job;
    TraceTime start = trace_begin(job);
    if (backend->prepare)
        backend->prepare(module);
    if (!opt_module(module))
        return (Shader){.object = STR("")};
    trace_end(job, start, "optimising", 0);
    if (stops_at_ir)
        return print_module(module);
    start = trace_begin(job);
    if (backend->legalise)
        backend->legalise(module);
    trace_end(job, start, "legalising", 0);
    if (job->error_count > 0)
        return (Shader){.object = STR("")};
    start = trace_begin(job);
    Shader shader = backend->write(module, order);
    trace_end(job, start, "writing and validating", 0);
    return shader;
}

// The argument of `compile`.
typedef struct Call {
    const UmberCompileInfo *info;
    CacheLoan *loan;
} Call;

static Shader compile_program(Job *job, const Request *request, const ShaderOrder *order,
                              Program *program, SourceLoc start) {
    TraceTime time = trace_begin(job);
    IrModule *module = program ? hlsl_lower(job, &request->compile, program, start) : NULL;
    trace_end(job, time, "lowering", 0);
    if (!module)
        return (Shader){0};
    return request->emit_source_ir
               ? print_module(module)
               : driver_finish_module(request->backend, module, order, request->emit_ir);
}

// Of all that a shader depends on, unless it has debug information.
static uint64_t shader_key(const Request *request, const ShaderOrder *order, uint64_t of_tokens) {
    uint64_t key =
        hash_mix_wide(hash_mix_wide(of_tokens, request->flags_digest), order->is_described);
    return hash_mix_wide(key,
                         hash_bytes_wide(order->root_signature.data, order->root_signature.length));
}

// Does only what no earlier job has done.
static Shader compile_with_cache(UmberResult *result, const Request *request,
                                 const ShaderOrder *order, const NumberedTokens *source,
                                 CacheLoan *loan) {
    Job *job = &result->job;
    const CompileOptions *options = &request->compile;
    bool may_share = options->debug_info == 0;
    uint64_t key = shader_key(request, order, source->digest);
    Shader shader;
    result->was_shared = may_share && cache_find_shader(loan, job, key, &shader);
    if (result->was_shared)
        return shader;
    Diagnostics warnings;
    Program *program =
        checkpoints_check(&loan->front->checkpoints, job, options, source, &warnings);
    if (!program) {
        program = hlsl_check(job, options, source->tokens);
        may_share = false;
    }
    uint32_t warnings_met = job->warnings_met;
    shader = compile_program(job, request, order, program, SOURCE_FIRST_TOKEN);
    if (may_share && job->error_count == 0 && job->warnings_met == warnings_met)
        cache_keep_shader(loan->cache, job, key, &shader, warnings);
    return shader;
}

// Uses the tokens up.
static Shader compile_tokens(UmberResult *result, const Request *request, Preprocessor *pp,
                             Tokens tokens, CacheLoan *loan) {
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
        order.root_signature = driver_root_signature(job, options, pp, vec_last(&tokens).loc, loan);
    if (options->dxil.root_signature_only)
        return (Shader){.object =
                            driver_root_signature_container(job, options, order.root_signature)};
    if (request->pp.passages) {
        NumberedTokens numbered;
        if (number_tokens(&loan->front->numbering, job, options->language_version,
                          pp_passage_output(pp), &numbered) &&
            job->error_count == 0 && !job_pragmas_enable_warnings(job))
            return compile_with_cache(result, request, &order, &numbered, loan);
        tokens = numbered.tokens;
    }
    SourceLoc start = tokens.items[0].loc;
    Program *program = hlsl_check(job, options, tokens);
    if (!request->pp.passages)
        arena_shrink(&job->arena, tokens.items, tokens.capacity * sizeof(Token), 0);
    return compile_program(job, request, &order, program, start);
}

static void compile_source(UmberResult *result, Request *request, PpFileData input,
                           CacheLoan *loan) {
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
    Shader shader = compile_tokens(result, request, pp, tokens, loan);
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
    const Call *call = given;
    const UmberCompileInfo info = *call->info;
    if (info.cache)
        cache_lend(call->loan, job);
    result->only_finds_files = info.flags & UMBER_FIND_FILES;
    result->paths_are_names = info.flags & UMBER_PATHS_ARE_NAMES;
    Request request;
    driver_read_arguments(result, &info, &request);
    // A trace is of all the work, so it takes only files from a cache.
    if (request.time_trace_path)
        trace_enable(job, request.time_granularity);
    else if (info.cache)
        request.pp.passages = &call->loan->front->passages;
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
        compile_source(result, &request, input, call->loan);
    if (request.depfile_path && job->error_count == 0)
        driver_add_depfile(result, &request);
    if (request.show_includes)
        driver_add_include_list(result, &request);
    if (request.time_trace_path)
        driver_add_output(result, UMBER_OUTPUT_TIME_TRACE, request.time_trace_path,
                          trace_as_json(job));
}

UmberResult *umber_compile(UmberContext *context, const UmberCompileInfo *info) {
    UmberCompileInfo copy;
    driver_copy_struct(&copy, sizeof copy, info);
    CacheLoan loan = {.cache = copy.cache, .home = cache_home_of(context)};
    UmberResult *result = driver_call(context, compile, &(Call){&copy, &loan});
    cache_take_back(&loan, result ? &result->job : NULL);
    return result;
}
