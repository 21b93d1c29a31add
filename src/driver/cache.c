// Entries are complete before they are published, and never change or leave, so no thread locks
// or waits. Two threads may each add the same file; either copy will do.
#include "driver/cache.h"

#include "driver/call.h"
#include "driver/files.h"

#include <stdatomic.h>

enum { BUCKET_COUNT = 1 << 12 };

typedef struct Entry {
    struct Entry *next;
    size_t size; // with the path
    Job *owner;  // of the text and the tokens; null if there is no such file
    Str given;   // the bytes before they were decoded
    PpFileData data;
    char path[];
} Entry;

struct UmberCache {
    Allocator allocator;
    atomic_size_t size;
    _Atomic(Entry *) buckets[BUCKET_COUNT];
    CheckedDefinitions checked;
};

typedef struct CachedFiles {
    PpFileSystem base;
    UmberCache *cache;
    const PpFileSystem *files;
} CachedFiles;

UmberCache *umber_cache_create(UmberContext *context) {
    const Allocator *allocator = driver_allocator(context);
    UmberCache *cache = allocator->allocate(allocator->user, sizeof *cache);
    if (!cache)
        return NULL;
    cache->allocator = *allocator;
    atomic_init(&cache->size, sizeof *cache);
    for (size_t i = 0; i < BUCKET_COUNT; i++)
        atomic_init(&cache->buckets[i], NULL);
    for (size_t i = 0; i < CHECKED_SLOTS; i++)
        atomic_init(&cache->checked.slots[i], 0);
    return cache;
}

size_t umber_cache_size(const UmberCache *cache) {
    return cache ? atomic_load(&((UmberCache *)cache)->size) : 0;
}

CheckedDefinitions *driver_checked_definitions(UmberCache *cache) {
    return &cache->checked;
}

static void destroy_entry(const Allocator *allocator, Entry *entry) {
    if (entry->owner) {
        job_destroy(entry->owner);
        allocator->release(allocator->user, entry->owner, sizeof *entry->owner);
    }
    allocator->release(allocator->user, entry, entry->size);
}

void umber_cache_destroy(UmberCache *cache) {
    if (!cache)
        return;
    for (size_t i = 0; i < BUCKET_COUNT; i++) {
        for (Entry *entry = atomic_load(&cache->buckets[i]), *next; entry; entry = next) {
            next = entry->next;
            destroy_entry(&cache->allocator, entry);
        }
    }
    cache->allocator.release(cache->allocator.user, cache, sizeof *cache);
}

// Returns false when memory runs out. Text that cannot be lexed alone is kept without tokens.
static bool keep_contents(const Allocator *allocator, Entry *entry, const PpFileData *data) {
    Job *owner = entry->owner = allocator->allocate(allocator->user, sizeof *owner);
    if (!owner)
        return false;
    job_init(owner, allocator);
    switch (setjmp(owner->escape)) {
    case 0:
        job_start(owner);
        entry->data = *data;
        entry->given = (Str){str_copy(&owner->arena, data->bytes), data->bytes.length};
        entry->data.bytes = text_decode(&owner->arena, entry->given);
        entry->data.lexed = pp_lex_file(owner, entry->data.bytes);
        return true;
    case ESCAPE_OUT_OF_MEMORY:
        return false;
    default:
        return true;
    }
}

// `data` is null for a file that is not there. Returns null when memory runs out.
static Entry *make_entry(const Allocator *allocator, const char *path, const PpFileData *data) {
    size_t size = sizeof(Entry) + strlen(path) + 1;
    Entry *entry = allocator->allocate(allocator->user, size);
    if (!entry)
        return NULL;
    *entry = (Entry){.size = size};
    memcpy(entry->path, path, strlen(path) + 1);
    if (!data || keep_contents(allocator, entry, data))
        return entry;
    destroy_entry(allocator, entry);
    return NULL;
}

static _Atomic(Entry *) *bucket_of(UmberCache *cache, const char *path) {
    return &cache->buckets[hash_bytes(path, strlen(path)) % BUCKET_COUNT];
}

static Entry *add_entry(UmberCache *cache, Job *job, const char *path, const PpFileData *data) {
    _Atomic(Entry *) *bucket = bucket_of(cache, path);
    Entry *entry = make_entry(&cache->allocator, path, data);
    if (!entry)
        longjmp(job->escape, ESCAPE_OUT_OF_MEMORY);
    const Job *owner = entry->owner;
    atomic_fetch_add(&cache->size, entry->size + (owner ? sizeof *owner + owner->arena.total_size +
                                                              owner->scratch.total_size
                                                        : 0));
    entry->next = atomic_load(bucket);
    while (!atomic_compare_exchange_weak(bucket, &entry->next, entry))
        continue;
    return entry;
}

// The newest with that path, and with those bytes unless they are null.
static Entry *find_entry(UmberCache *cache, const char *path, const Str *bytes) {
    Entry *entry = atomic_load(bucket_of(cache, path));
    while (entry && (strcmp(entry->path, path) != 0 ||
                     (bytes && !(entry->owner && str_equal(entry->given, *bytes)))))
        entry = entry->next;
    return entry;
}

static bool can_be_kept(const char *path, const PpFileData *data) {
    return !data->problem && strcmp(path, "-") != 0;
}

static bool read_once(const PpFileSystem *base, Job *job, const char *path, PpFileData *data) {
    const CachedFiles *cached = (const CachedFiles *)base;
    const Entry *entry = find_entry(cached->cache, path, NULL);
    if (!entry) {
        bool exists = cached->files->read(cached->files, job, path, data);
        if (exists && !can_be_kept(path, data))
            return true;
        entry = add_entry(cached->cache, job, path, exists ? data : NULL);
    }
    if (!entry->owner)
        return false;
    *data = entry->data;
    driver_renew_identity(job, path, data);
    return true;
}

static bool read_and_compare(const PpFileSystem *base, Job *job, const char *path,
                             PpFileData *data) {
    const CachedFiles *cached = (const CachedFiles *)base;
    if (!cached->files->read(cached->files, job, path, data))
        return false;
    if (!can_be_kept(path, data))
        return true;
    const Entry *entry = find_entry(cached->cache, path, &data->bytes);
    if (!entry)
        entry = add_entry(cached->cache, job, path, data);
    data->bytes = entry->data.bytes;
    data->lexed = entry->data.lexed;
    return true;
}

const PpFileSystem *driver_cached_files(Job *job, UmberCache *cache, const PpFileSystem *files,
                                        bool checks_bytes) {
    CachedFiles *cached = NEW(&job->arena, CachedFiles);
    *cached = (CachedFiles){
        {checks_bytes ? read_and_compare : read_once, files->find_other_case}, cache, files};
    return &cached->base;
}
