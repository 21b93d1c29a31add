// What every stage of one API call shares: memory, names, sources and diagnostics.
//
// The longjmp contract: the API function calls setjmp on `escape` before any work. Running out of
// memory, job_fatal and passing a limit all return there, from any depth. Code below the API may
// therefore hold nothing but arena memory: no malloc, no open file, no lock.
#ifndef UMBER_BASE_JOB_H
#define UMBER_BASE_JOB_H

#include "base/atom.h"
#include "base/source.h"

typedef enum Severity { SEVERITY_NOTE, SEVERITY_WARNING, SEVERITY_ERROR } Severity;

typedef enum Warning {
#define WARNING(id, name, giver) WARNING_##id,
#include "base/warnings.def"
#undef WARNING
    WARNING_COUNT
} Warning;

typedef struct Diagnostic {
    Severity severity;
    SourceLoc loc;
    const char *message;
    const char *warning;  // its name in -W flags, if it has one
    Warning kind;         // if it has
    uint32_t text_offset; // where job_render_diagnostics put it
} Diagnostic;

typedef VEC(Diagnostic) Diagnostics;

// Sets with a bit for each Warning.
typedef struct WarningState {
    uint64_t disabled, fatal;
} WarningState;

typedef struct Job {
    jmp_buf escape;
    Arena arena;   // lives as long as the job
    Arena scratch; // a stack: mark it, use it, and rewind it before returning
    Atoms atoms;
    Sources sources;

    Diagnostics diagnostics;
    uint32_t error_count;
    uint32_t spare_errors;                     // that may be met beyond the usual limit
    uint32_t warnings_met;                     // whether or not they were on
    uint64_t disabled_warnings;                // a bit for each Warning
    uint64_t fatal_warnings;                   // likewise; these count as errors
    VEC(struct WarningChange) warning_changes; // pragmas that override those two
    // While this is non-zero nothing is recorded, and errors add to `muted_errors` instead. It
    // serves tentative parsing and template substitution.
    uint32_t muted;
    uint32_t muted_errors;
    bool positions_in_parentheses; // file(line,column), as Visual Studio reads them
    bool dropping_notes;           // the last error or warning was not recorded
    struct Trace *trace;           // null unless time is traced
    struct Sightings *sightings;   // null unless this is an analysis

    uint32_t depth; // of recursion that the input controls
    uintptr_t stack_limit;
} Job;

// Allocates nothing. The job must not move afterwards.
void job_init(Job *job, const Allocator *allocator);
// The first step after setjmp: makes the tables that job_init could not.
void job_start(Job *job);
void job_destroy(Job *job);

// After too many errors the job is abandoned.
SELDOM void job_error(Job *job, SourceLoc loc, const char *format, ...) PRINTF_LIKE(3, 4);
void job_verror(Job *job, SourceLoc loc, const char *format, va_list values) PRINTF_LIKE(3, 0);
SELDOM void job_warning(Job *job, Warning warning, SourceLoc loc, const char *format, ...)
    PRINTF_LIKE(4, 5);
// Adds to the error or warning before it.
SELDOM void job_note(Job *job, SourceLoc loc, const char *format, ...) PRINTF_LIKE(3, 4);
// Records an error, even when muted, and abandons the job.
_Noreturn void job_fatal(Job *job, SourceLoc loc, const char *format, ...) PRINTF_LIKE(3, 4);

// The set that dxc gives too, which is all that -WX makes fatal.
uint64_t job_warnings_of_dxc(void);
// The set that -WNAME stands for; empty for a name that is not known.
uint64_t job_warnings_named(Str name);
// Whether the warning is on at that place, for one that the caller reports in its own way.
bool job_meets_warning(Job *job, Warning warning, SourceLoc loc);
// Whether some pragma turns on a warning that the flags turn off.
bool job_pragmas_enable_warnings(const Job *job);
// Gives the warnings and notes of a job that had the same flags and no pragmas, as if they were met
// here. Returns false, and gives none, if one would be an error, or if that job had too many.
bool job_repeat_warnings(Job *job, Diagnostics warnings);
// Puts `state` in force from `loc` to the end of its file. Calls come in the order of the source.
void job_change_warnings(Job *job, SourceLoc loc, WarningState state);

// Appends each diagnostic with its place, source line, caret, and include and macro trails.
void job_render_diagnostics(Job *job, Text *out);

// One budget bounds all recursion that the input controls. An optimised build nearly always runs
// out of levels first; the count of bytes keeps every build within 400 KB of stack, which leaves
// a caller room on the smallest that threads get, macOS's 512 KB.
enum { JOB_MAX_DEPTH = 512, JOB_MAX_STACK = 320 << 10 };

_Noreturn void job_fail_too_deep(Job *job, SourceLoc loc);

static inline void job_descend(Job *job, SourceLoc loc) {
    char here;
    // Stacks grow downwards. AddressSanitizer's frames are far larger, and may not be on it at all.
    bool is_stack_spent = !ARENA_IS_GUARDED && (uintptr_t)&here < job->stack_limit;
    if (++job->depth > JOB_MAX_DEPTH || is_stack_spent)
        job_fail_too_deep(job, loc);
}

static inline void job_ascend(Job *job) {
    job->depth--;
}

#endif
