// Contexts, results, and the frame around every API call.
#include "driver/call.h"

#include "driver/clashes.h"
#include "driver/float_modes.h"

#include <stdlib.h>

struct UmberContext {
    Allocator allocator;
};

static void *allocate_with_malloc(void *user, size_t size) {
    (void)user;
    return malloc(size);
}

static void release_with_free(void *user, void *memory, size_t size) {
    (void)user;
    (void)size;
    free(memory);
}

static const Allocator default_allocator = {allocate_with_malloc, release_with_free, NULL};

void driver_copy_struct(void *copy, size_t size, const void *given) {
    size_t given_size = given ? *(const size_t *)given : 0;
    memset(copy, 0, size);
    if (given_size > 0)
        memcpy(copy, given, given_size < size ? given_size : size);
}

UmberContext *umber_context_create(const UmberContextInfo *info) {
    UmberContextInfo copy;
    driver_copy_struct(&copy, sizeof copy, info);
    Allocator allocator = default_allocator;
    if (copy.allocate && copy.release)
        allocator = (Allocator){copy.allocate, copy.release, copy.user};
    UmberContext *context = allocator.allocate(allocator.user, sizeof *context);
    if (context)
        *context = (UmberContext){allocator};
    return context;
}

void umber_context_destroy(UmberContext *context) {
    if (context)
        context->allocator.release(context->allocator.user, context, sizeof *context);
}

const Allocator *driver_allocator(const UmberContext *context) {
    return context ? &context->allocator : &default_allocator;
}

void driver_add_output(UmberResult *result, UmberOutputKind kind, const char *path, Str bytes) {
    vec_push(&result->job.arena, &result->outputs,
             (UmberOutput){kind, path, bytes.data, bytes.length});
}

_Noreturn void driver_bad_arguments(UmberResult *result, const char *format, ...) {
    va_list values;
    va_start(values, format);
    job_verror(&result->job, 0, format, values);
    va_end(values);
    result->status = UMBER_BAD_ARGUMENTS;
    longjmp(result->job.escape, ESCAPE_FATAL_ERROR);
}

void driver_check_arguments(UmberResult *result, const char *const *arguments, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (!arguments || !arguments[i])
            driver_bad_arguments(result, "an argument is a null pointer");
}

static void publish_diagnostics(UmberResult *result) {
    static const UmberSeverity severities[] = {[SEVERITY_NOTE] = UMBER_NOTE,
                                               [SEVERITY_WARNING] = UMBER_WARNING,
                                               [SEVERITY_ERROR] = UMBER_ERROR};
    Job *job = &result->job;
    Text text = {.arena = &job->arena};
    job_render_diagnostics(job, &text);
    for (uint32_t i = 0; i < job->diagnostics.count; i++) {
        Diagnostic diagnostic = job->diagnostics.items[i];
        SourcePosition position = source_position(&job->sources, diagnostic.loc);
        vec_push(&job->arena, &result->diagnostics,
                 (UmberDiagnostic){severities[diagnostic.severity], diagnostic.message,
                                   position.path, position.line, position.column,
                                   diagnostic.warning ? diagnostic.warning : "",
                                   diagnostic.text_offset});
    }
    result->messages = text_finish(&text).data;
    if (result->messages_path)
        driver_add_output(result, UMBER_OUTPUT_MESSAGES, result->messages_path, text_finish(&text));
}

static void check_outputs(UmberResult *result, const void *unused) {
    (void)unused;
    if (result->only_finds_files)
        driver_publish_files(result);
    else if (!result->paths_are_names)
        driver_check_clashes(result);
}

static void conclude(UmberResult *result, const void *unused) {
    (void)unused;
    if (result->status == UMBER_OK && result->job.error_count > 0)
        result->status = UMBER_REFUSED;
    if (result->status != UMBER_OK)
        result->outputs.count = 0;
    publish_diagnostics(result);
}

// Returns false when memory ran out.
static bool run_guarded(UmberResult *result, DriverWork *work, const void *info) {
    switch (setjmp(result->job.escape)) {
    case 0:
        if (!result->job.atoms.arena)
            job_start(&result->job);
        work(result, info);
        return true;
    case ESCAPE_OUT_OF_MEMORY:
        return false;
    default:
        return true;
    }
}

UmberResult *driver_call(UmberContext *context, DriverWork *work, const void *info) {
    const Allocator *allocator = driver_allocator(context);
    UmberResult *result = allocator->allocate(allocator->user, sizeof *result);
    if (!result)
        return NULL;
    memset(result, 0, sizeof *result);
    job_init(&result->job, allocator);
    FloatModes modes = reset_float_modes();
    bool has_memory = run_guarded(result, work, info) && run_guarded(result, check_outputs, NULL) &&
                      run_guarded(result, conclude, NULL);
    restore_float_modes(modes);
    if (!has_memory) {
        umber_result_destroy(result);
        return NULL;
    }
    arena_destroy(&result->job.scratch);
    return result;
}

UmberStatus umber_result_status(const UmberResult *result) {
    return result ? result->status : UMBER_OUT_OF_MEMORY;
}

const char *umber_result_messages(const UmberResult *result) {
    return result ? result->messages : "error: out of memory\n";
}

const UmberDiagnostic *umber_result_diagnostic(const UmberResult *result, size_t index) {
    return result && index < result->diagnostics.count ? &result->diagnostics.items[index] : NULL;
}

const UmberOutput *umber_result_output(const UmberResult *result, size_t index) {
    return result && index < result->outputs.count ? &result->outputs.items[index] : NULL;
}

const char *umber_result_dependency(const UmberResult *result, size_t index) {
    return result && index < result->dependencies.count ? result->dependencies.items[index] : NULL;
}

const char *umber_result_sought_path(const UmberResult *result, size_t index) {
    return result && index < result->sought_paths.count ? result->sought_paths.items[index] : NULL;
}

const UmberOutput *umber_result_find_output(const UmberResult *result, UmberOutputKind kind) {
    for (uint32_t i = 0; result && i < result->outputs.count; i++)
        if (result->outputs.items[i].kind == kind)
            return &result->outputs.items[i];
    return NULL;
}

bool umber_result_was_shared(const UmberResult *result) {
    return result && result->was_shared;
}

void umber_result_destroy(UmberResult *result) {
    if (!result)
        return;
    const Allocator *allocator = result->job.arena.allocator;
    job_destroy(&result->job);
    allocator->release(allocator->user, result, sizeof *result);
}
