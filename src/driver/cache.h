// What compiles on any thread may share: files, compiled shaders, and a pool of FrontCaches.
#ifndef UMBER_DRIVER_CACHE_H
#define UMBER_DRIVER_CACHE_H

#include "driver/backend.h"
#include "driver/front_cache.h"
#include "hlsl/pp/pp.h"

#include <stdatomic.h>

enum { CACHE_FILE_BUCKETS = 1 << 12, CACHE_SHADER_SLOTS = 1 << 13, CACHE_FRONT_SLOTS = 256 };

// No thread locks or waits. A file is complete before it is published, and never changes or leaves.
// A shader or a FrontCache is taken out of its slot by the compile that uses it.
struct UmberCache {
    Allocator allocator;
    atomic_size_t size, limit;
    _Atomic(struct KeptFile *) files[CACHE_FILE_BUCKETS];
    _Atomic(struct KeptShader *) shaders[CACHE_SHADER_SLOTS];
    atomic_size_t shaders_size, next_to_evict;
    _Atomic(FrontCache *) fronts[CACHE_FRONT_SLOTS];
    atomic_size_t front_count;
};

// What one compile has taken out of a cache, and must give back even if it is abandoned.
typedef struct CacheLoan {
    UmberCache *cache; // may be null
    size_t home;       // the slot in `fronts` that it tries first
    FrontCache *front;
    struct KeptShader *shader;
} CacheLoan;

// cache.c

// Counts that many more bytes, unless they would pass the limit.
bool cache_grow(UmberCache *cache, size_t size);
// As that, and allocates them. Running out of memory abandons the job.
void *cache_allocate(UmberCache *cache, Job *job, size_t size);
void cache_release(UmberCache *cache, void *memory, size_t size);
// A context has one thread at a time, and that is quickest with the FrontCache that it had last.
size_t cache_home_of(const UmberContext *context);
// Sets `front`, and gives the job its atoms. This comes before the job makes any.
void cache_lend(CacheLoan *loan, Job *job);
// The job is null if it ran out of memory. Otherwise it must use no atom again.
void cache_take_back(CacheLoan *loan, const Job *job);

// cache_files.c

// A file system that asks `files` only for what the cache lacks; or if `checks_bytes`, for each
// file. It keeps none of their bytes but those of standard input.
const PpFileSystem *driver_cached_files(Job *job, UmberCache *cache, const PpFileSystem *files,
                                        bool checks_bytes);
void cache_drop_files(UmberCache *cache);

// cache_shaders.c

// Gives the job a copy of the shader that was kept under the key, and its warnings, if there is
// one.
bool cache_find_shader(CacheLoan *loan, Job *job, uint64_t key, Shader *shader);
// The warnings are those that job_repeat_warnings takes.
void cache_keep_shader(UmberCache *cache, Job *job, uint64_t key, const Shader *shader,
                       Diagnostics warnings);
void cache_put_back_shader(CacheLoan *loan);
// Evicts shaders until they have no more than that size.
void cache_trim_shaders(UmberCache *cache, size_t size);

#endif
