// The frame around every API call: one job, one setjmp and one result.
#ifndef UMBER_DRIVER_CALL_H
#define UMBER_DRIVER_CALL_H

#include "base/job.h"
#include "target/options.h"
#include "umber.h"

struct UmberResult {
    Job job; // its arena holds everything below
    UmberStatus status;
    const char *messages;
    const char *messages_path; // where UMBER_OUTPUT_MESSAGES goes, if it is wanted
    VEC(UmberDiagnostic) diagnostics;
    VEC(UmberOutput) outputs;
    StringList dependencies;
    StringList sought_paths;
    VEC(UmberFile) files;     // each that is read; once the work is done, the outputs too
    StringList missing_paths; // where a file was sought in vain, if `only_finds_files`
    bool only_finds_files;    // UMBER_FIND_FILES
    bool paths_are_names;     // UMBER_PATHS_ARE_NAMES
    bool has_callers_files;   // UmberReadFile replaces the disk
    bool was_shared;          // the cache had the shader
    const char *pdb_name;
    const UmberDxil *dxil;
    const UmberPdb *pdb;
    VEC(UmberDxilPart) parts;
    VEC(UmberBatchJob) batch_jobs;
    const UmberReflection *reflection;
};

typedef void DriverWork(UmberResult *result, const void *info);

// Runs `work` in a new job. If the job has errors when that returns or is abandoned, the call is
// refused and its outputs are dropped.
UmberResult *driver_call(UmberContext *context, DriverWork *work, const void *info);

const Allocator *driver_allocator(const UmberContext *context);

// The bytes and the path must be static, or be in the job's arena.
void driver_add_output(UmberResult *result, UmberOutputKind kind, const char *path, Str bytes);
// What --version prints.
void driver_add_version(UmberResult *result);

// Abandons the call with UMBER_BAD_ARGUMENTS.
_Noreturn void driver_bad_arguments(UmberResult *result, const char *format, ...) PRINTF_LIKE(2, 3);
void driver_check_arguments(UmberResult *result, const char *const *arguments, size_t count);

// Copies a caller's struct that starts with its size, and gives zero to fields that it lacks.
void driver_copy_struct(void *copy, size_t size, const void *given);

#endif
