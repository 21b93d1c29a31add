// The cache of source files, their tokens and the function bodies that have been checked, which
// compiles on any thread may share.
#ifndef UMBER_DRIVER_CACHE_H
#define UMBER_DRIVER_CACHE_H

#include "hlsl/pp/pp.h"
#include "hlsl/sema/checked.h"
#include "umber.h"

// A file system that asks `files` only for what the cache lacks; or if `checks_bytes`, for each
// file. It keeps none of their bytes but those of standard input.
const PpFileSystem *driver_cached_files(Job *job, UmberCache *cache, const PpFileSystem *files,
                                        bool checks_bytes);
CheckedDefinitions *driver_checked_definitions(UmberCache *cache);

#endif
