// The life of a job, and the recording of its diagnostics.
#include "base/job.h"

enum { MAX_ERRORS = 20, MAX_DIAGNOSTICS = 1000, MAX_MESSAGE_LENGTH = 1000 };

_Static_assert(WARNING_COUNT <= 64, "a set of warnings is one word");

// From `loc` to the end of its file, and in all that is included there.
typedef struct WarningChange {
    SourceLoc loc;
    WarningState state;
} WarningChange;

void job_init(Job *job, const Allocator *allocator) {
    memset(job, 0, sizeof *job);
    arena_init(&job->arena, allocator, &job->escape);
    arena_init(&job->scratch, allocator, &job->escape);
    job->sources.arena = &job->arena;
    uintptr_t here = (uintptr_t)&allocator;
    job->stack_limit = here > JOB_MAX_STACK ? here - JOB_MAX_STACK : 0;
}

void job_start(Job *job) {
    atoms_init(&job->atoms, &job->arena);
}

void job_destroy(Job *job) {
    arena_destroy(&job->scratch);
    arena_destroy(&job->arena);
}

static const char *job_warning_name(Warning warning) {
    static const char names[][40] = {
#define WARNING(id, name, giver) name,
#include "base/warnings.def"
#undef WARNING
    };
    return names[warning];
}

uint64_t job_warnings_of_dxc(void) {
    enum { OURS, DXC };
    uint64_t set = 0;
#define WARNING(id, name, giver) set |= (uint64_t)(giver) << WARNING_##id;
#include "base/warnings.def"
#undef WARNING
    return set;
}

uint64_t job_warnings_named(Str name) {
    if (str_equal(name, STR("everything")))
        return UINT64_MAX;
    if (str_equal(name, STR("all")))
        return job_warnings_of_dxc();
    uint64_t set = 0;
    for (int warning = 0; warning < WARNING_COUNT; warning++)
        if (str_equal(name, str_of(job_warning_name((Warning)warning))))
            set |= UINT64_C(1) << warning;
    if (str_equal(name, STR("conversion")))
        set |= UINT64_C(1) << WARNING_LITERAL_CONVERSION;
    return set;
}

// The changes are kept in order of location.
static uint32_t count_changes_up_to(const Job *job, SourceLoc loc) {
    uint32_t low = 0, high = job->warning_changes.count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (job->warning_changes.items[middle].loc <= loc)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void job_change_warnings(Job *job, SourceLoc loc, WarningState state) {
    WarningChange change = {source_outside_macros(&job->sources, loc), state};
    uint32_t before = count_changes_up_to(job, change.loc),
             after = job->warning_changes.count - before;
    vec_push(&job->arena, &job->warning_changes, change);
    WarningChange *slot = &job->warning_changes.items[before];
    memmove(slot + 1, slot, after * sizeof *slot);
    *slot = change;
}

static WarningState warning_state_at(const Job *job, SourceLoc loc) {
    while (job->warning_changes.count > 0) {
        loc = source_outside_macros(&job->sources, loc);
        if (loc == 0)
            break;
        SourceOrigin origin = source_origin(&job->sources, loc);
        uint32_t before = count_changes_up_to(job, loc);
        if (before > 0 && job->warning_changes.items[before - 1].loc >= origin.start)
            return job->warning_changes.items[before - 1].state;
        loc = origin.parent;
    }
    return (WarningState){job->disabled_warnings, job->fatal_warnings};
}

// Code that is checked more than once, as a template is, would say the same thing each time.
static bool is_repeat(const Job *job, const Diagnostic *diagnostic) {
    for (uint32_t i = 0; i < job->diagnostics.count; i++) {
        const Diagnostic *earlier = &job->diagnostics.items[i];
        if (earlier->loc == diagnostic->loc && earlier->severity == diagnostic->severity &&
            strcmp(earlier->message, diagnostic->message) == 0)
            return true;
    }
    return false;
}

PRINTF_LIKE(3, 0)
static void record(Job *job, Diagnostic diagnostic, const char *format, va_list values) {
    Text message = {.arena = &job->arena};
    text_vformat(&message, format, values);
    if (message.length > MAX_MESSAGE_LENGTH) {
        message.length = MAX_MESSAGE_LENGTH;
        text_puts(&message, "...");
    }
    diagnostic.message = text_finish(&message).data;
    diagnostic.loc = source_plain(&job->sources, diagnostic.loc);
    job->dropping_notes = diagnostic.severity != SEVERITY_NOTE && is_repeat(job, &diagnostic);
    if (!job->dropping_notes)
        vec_push(&job->arena, &job->diagnostics, diagnostic);
}

static void count_error(Job *job, SourceLoc loc) {
    if (job->error_count++ >= MAX_ERRORS + job->spare_errors)
        job_fatal(job, loc, "too many errors; stopping here");
}

void job_verror(Job *job, SourceLoc loc, const char *format, va_list values) {
    if (job->muted) {
        job->muted_errors++;
        job->dropping_notes = true;
        return;
    }
    count_error(job, loc);
    record(job, (Diagnostic){.severity = SEVERITY_ERROR, .loc = loc}, format, values);
}

void job_error(Job *job, SourceLoc loc, const char *format, ...) {
    va_list values;
    va_start(values, format);
    job_verror(job, loc, format, values);
    va_end(values);
}

bool job_meets_warning(Job *job, Warning warning, SourceLoc loc) {
    job->warnings_met++;
    return !(warning_state_at(job, loc).disabled >> warning & 1);
}

void job_warning(Job *job, Warning warning, SourceLoc loc, const char *format, ...) {
    job->dropping_notes = true;
    if (job->muted || !job_meets_warning(job, warning, loc))
        return;
    bool is_fatal = warning_state_at(job, loc).fatal >> warning & 1;
    if (!is_fatal && job->diagnostics.count >= MAX_DIAGNOSTICS)
        return;
    if (is_fatal)
        count_error(job, loc);
    Diagnostic diagnostic = {.severity = is_fatal ? SEVERITY_ERROR : SEVERITY_WARNING,
                             .loc = loc,
                             .warning = job_warning_name(warning),
                             .kind = warning};
    va_list values;
    va_start(values, format);
    record(job, diagnostic, format, values);
    va_end(values);
}

void job_note(Job *job, SourceLoc loc, const char *format, ...) {
    if (job->muted || job->dropping_notes || job->diagnostics.count >= MAX_DIAGNOSTICS)
        return;
    va_list values;
    va_start(values, format);
    record(job, (Diagnostic){.severity = SEVERITY_NOTE, .loc = loc}, format, values);
    va_end(values);
}

bool job_pragmas_enable_warnings(const Job *job) {
    uint64_t enabled = 0;
    for (uint32_t i = 0; i < job->warning_changes.count; i++)
        enabled |= job->disabled_warnings & ~job->warning_changes.items[i].state.disabled;
    return enabled != 0;
}

bool job_repeat_warnings(Job *job, Diagnostics warnings) {
    if (warnings.count >= MAX_DIAGNOSTICS)
        return false;
    for (uint32_t i = 0; i < warnings.count; i++) {
        WarningState state = warning_state_at(job, warnings.items[i].loc);
        if (warnings.items[i].warning &&
            (state.fatal & ~state.disabled) >> warnings.items[i].kind & 1)
            return false;
    }
    for (uint32_t i = 0; i < warnings.count; i++) {
        Diagnostic given = warnings.items[i];
        if (given.warning)
            job_warning(job, given.kind, given.loc, "%s", given.message);
        else
            job_note(job, given.loc, "%s", given.message);
    }
    return true;
}

_Noreturn void job_fatal(Job *job, SourceLoc loc, const char *format, ...) {
    job->error_count++;
    va_list values;
    va_start(values, format);
    record(job, (Diagnostic){.severity = SEVERITY_ERROR, .loc = loc}, format, values);
    va_end(values);
    longjmp(job->escape, ESCAPE_FATAL_ERROR);
}

_Noreturn void job_fail_too_deep(Job *job, SourceLoc loc) {
    if (job->depth > JOB_MAX_DEPTH)
        job_fatal(job, loc, "the nesting here passes the limit of %d levels", JOB_MAX_DEPTH);
    job_fatal(job, loc, "the nesting here passes the limit of %d KB of stack", JOB_MAX_STACK >> 10);
}
