// Where a compile's files come from: the disk, or the caller's function.
#ifndef UMBER_DRIVER_FILES_H
#define UMBER_DRIVER_FILES_H

#include "hlsl/pp/pp.h"
#include "umber.h"

// On the disk, the path "-" is standard input. What is read becomes one of the result's inputs, so
// each path must last as long as that.
const PpFileSystem *driver_file_system(UmberResult *result, const UmberCompileInfo *info);

// Makes what one job read at `path` fit for another.
void driver_renew_identity(Job *job, const char *path, PpFileData *data);

// The main input: the caller's bytes, or if those are null the file. A failure abandons the job.
PpFileData driver_read_input(Job *job, const PpFileSystem *files, const char *path,
                             const void *bytes, size_t size);

// Drops each `.`, and each `..` with the folder before it.
Str driver_resolve_dots(Arena *arena, const char *path);

#endif
