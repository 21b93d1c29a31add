// The API of analysis: a compile that keeps a log, and the frame around each question about it.
#include "driver/arguments.h"
#include "driver/dxil.h"
#include "driver/files.h"
#include "driver/float_modes.h"
#include "hlsl/analysis/analysis.h"
#include "hlsl/lower/lower.h"

// Half-typed code has more errors than a compile would put up with.
enum { SPARE_ERRORS = 200, MAX_ATTEMPTS = 50 };

// Drops what follows an error, such as a missing file, past which only an analysis reads on.
static void drop_later_diagnostics(Analysis *a) {
    for (uint32_t i = 0; i < a->sightings.log.count; i++) {
        const Sighting *sighting = &a->sightings.log.items[i];
        if (sighting->kind == SIGHT_LAST_ERROR)
            a->job->diagnostics.count = min_u32(a->job->diagnostics.count, sighting->detail);
    }
}

static void analyse(UmberResult *result, const void *given) {
    Job *job = &result->job;
    UmberCompileInfo info;
    driver_copy_struct(&info, sizeof info, given);
    Request *request = NEW(&job->arena, Request);
    const CompileOptions *options = &request->compile;
    Analysis *a = NEW(&job->arena, Analysis);
    *a = (Analysis){.job = job,
                    .answers = &job->scratch,
                    .options = options,
                    .counts_utf16 = info.flags & UMBER_UTF16_COLUMNS};
    job->sightings = &a->sightings;
    job->spare_errors = SPARE_ERRORS;
    result->paths_are_names = true;
    driver_read_arguments(result, &info, request);
    if (request->help || request->version || request->is_binary || !request->profile)
        driver_bad_arguments(result, "an analysis needs a source and a profile");

    PpFileData input =
        driver_read_input(job, request->pp.files, request->input, info.source, info.source_size);
    vec_push(&job->arena, &result->dependencies, request->input);
    Preprocessor *pp = pp_create(job, &request->pp);
    Tokens tokens = pp_tokens(pp, request->input, input, &result->dependencies);
    if (job->error_count > 0) {
        drop_later_diagnostics(a);
        a->unchecked = tokens;
        return;
    }
    ShaderOrder order = {0};
    if (request->backend->has_container)
        order.root_signature = driver_root_signature(job, options, pp, vec_last(&tokens).loc, NULL);
    Program *program = options->dxil.root_signature_only ? NULL : hlsl_check(job, options, tokens);
    IrModule *module = program ? hlsl_lower(job, options, program, tokens.items[0].loc) : NULL;
    if (!module)
        return;
    for (uint32_t i = 0; i < module->globals.count; i++)
        vec_push(&job->arena, &a->globals, module->globals.items[i]);
    if (info.flags & UMBER_SKIP_CODE)
        return;
    driver_finish_module(request->backend, module, &order, false);
    a->has_code = job->error_count == 0;
}

UmberResult *umber_analyse(UmberContext *context, const UmberCompileInfo *info) {
    return driver_call(context, analyse, info);
}

static void list_documents(Analysis *a) {
    Job *job = a->job;
    a->diagnostic_count = job->diagnostics.count;
    Document *documents = NEW_ARRAY(&job->arena, Document, job->sources.files.count + 1);
    for (uint32_t i = 0; i < job->sources.files.count; i++) {
        const SourceFile *file = job->sources.files.items[i];
        bool is_file = i == 0 || file->path[0] != '<';
        documents[i].path = is_file ? driver_resolve_dots(&job->arena, file->path).data : "";
        documents[i].text = file->text;
    }
    a->documents = documents;
}

typedef struct Asking {
    Answerer *answerer;
    const char *path, *text;
    uint32_t line, column, limit;
} Asking;

static const void *answer(Analysis *a, const Asking *asking) {
    if (!a->documents)
        list_documents(a);
    Question question = {.text = asking->text, .limit = asking->limit};
    if (asking->answerer == analysis_problems)
        return analysis_problems(a, question);
    const char *path = asking->path ? driver_resolve_dots(a->answers, asking->path).data : NULL;
    for (uint32_t i = a->job->sources.files.count; i > 0; i--)
        if (!path || strcmp(a->documents[i - 1].path, path) == 0)
            question.document = &a->documents[i - 1];
    if (!question.document)
        return NULL;
    question.offset = document_offset(a, question.document, asking->line, asking->column);
    check_after_errors(a);
    return asking->answerer(a, question);
}

// Returns false if it was abandoned, but asking again may succeed.
static bool try_to_answer(Analysis *a, const Asking *asking, const void **given) {
    Job *job = a->job;
    uintptr_t here = (uintptr_t)&given;
    job->stack_limit = here > JOB_MAX_STACK ? here - JOB_MAX_STACK : 0;
    job->depth = 0;
    a->may_try_again = false;
    arena_destroy(a->answers);
    switch (setjmp(job->escape)) {
    case 0:
        *given = answer(a, asking);
        return true;
    case ESCAPE_OUT_OF_MEMORY:
        return true;
    default:
        return !a->may_try_again;
    }
}

// Null if there is no answer.
static const void *ask(UmberResult *result, Asking asking) {
    Analysis *a = result ? (Analysis *)result->job.sightings : NULL;
    const void *given = NULL;
    FloatModes modes = reset_float_modes();
    for (int attempt = 0; a && attempt < MAX_ATTEMPTS; attempt++)
        if (try_to_answer(a, &asking, &given))
            break;
    restore_float_modes(modes);
    return given;
}

static const void *ask_for_list(UmberResult *result, Asking asking) {
    static const void *const empty[] = {NULL};
    const void *list = ask(result, asking);
    return list ? list : empty;
}

const UmberProblem *const *umber_list_problems(UmberResult *result) {
    return ask_for_list(result, (Asking){.answerer = analysis_problems});
}

const UmberRange *const *umber_list_inactive_lines(UmberResult *result, const char *path) {
    return ask_for_list(result, (Asking){analysis_inactive_lines, .path = path});
}

const UmberName *const *umber_list_names(UmberResult *result, const char *path) {
    return ask_for_list(result, (Asking){analysis_list_names, .path = path});
}

const UmberName *const *umber_find_name(UmberResult *result, const char *text) {
    return ask_for_list(result, (Asking){analysis_find_name, .text = text ? text : ""});
}

const UmberName *const *umber_names_at(UmberResult *result, const char *path, uint32_t line,
                                       uint32_t column) {
    return ask_for_list(result, (Asking){analysis_names_at, path, NULL, line, column, 0});
}

const UmberHover *umber_hover(UmberResult *result, const char *path, uint32_t line,
                              uint32_t column) {
    return ask(result, (Asking){analysis_hover, path, NULL, line, column, 0});
}

const UmberCompletion *const *umber_complete(UmberResult *result, const char *path, uint32_t line,
                                             uint32_t column, uint32_t limit) {
    return ask_for_list(result, (Asking){analysis_complete, path, NULL, line, column, limit});
}

const UmberSignature *const *umber_list_signatures(UmberResult *result, const char *path,
                                                   uint32_t line, uint32_t column) {
    return ask_for_list(result, (Asking){analysis_signatures, path, NULL, line, column, 0});
}
