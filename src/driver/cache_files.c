// The files that a cache keeps. Two threads may each add the same one; either copy will do.
#include "driver/cache.h"
#include "driver/files.h"

typedef struct KeptFile {
    struct KeptFile *next;
    size_t size;
    Str given; // the bytes before they were decoded; null if there is no such file
    PpFileData data;
    char path[]; // and then the bytes
} KeptFile;

typedef struct CachedFiles {
    PpFileSystem base;
    UmberCache *cache;
    const PpFileSystem *files;
} CachedFiles;

void cache_drop_files(UmberCache *cache) {
    for (size_t i = 0; i < CACHE_FILE_BUCKETS; i++) {
        for (KeptFile *file = atomic_load(&cache->files[i]), *next; file; file = next) {
            next = file->next;
            cache_release(cache, file, file->size);
        }
    }
}

static _Atomic(KeptFile *) *bucket_of(UmberCache *cache, const char *path) {
    return &cache->files[hash_bytes(path, strlen(path)) % CACHE_FILE_BUCKETS];
}

// `data` is null for a file that is not there. Returns null if the cache is full.
static const KeptFile *keep_file(UmberCache *cache, Job *job, const char *path,
                                 const PpFileData *data) {
    Str given = data ? data->bytes : STR(""), text = text_decode(&job->arena, given);
    bool is_plain = text.data == given.data && text.length == given.length;
    size_t size =
        sizeof(KeptFile) + strlen(path) + 1 + given.length + 1 + (is_plain ? 0 : text.length + 1);
    KeptFile *file = cache_allocate(cache, job, size);
    if (!file)
        return NULL;
    *file = (KeptFile){.size = size};
    char *at = file->path;
    str_put(&at, str_of(path));
    if (data) {
        file->given = str_put(&at, given);
        file->data = *data;
        file->data.bytes = is_plain ? file->given : str_put(&at, text);
        file->data.is_kept = true;
    }
    _Atomic(KeptFile *) *bucket = bucket_of(cache, path);
    file->next = atomic_load(bucket);
    while (!atomic_compare_exchange_weak(bucket, &file->next, file))
        continue;
    return file;
}

// The newest with that path, and with those bytes unless they are null.
static const KeptFile *find_file(UmberCache *cache, const char *path, const Str *bytes) {
    const KeptFile *file = atomic_load(bucket_of(cache, path));
    while (file && (strcmp(file->path, path) != 0 ||
                    (bytes && !(file->given.data && str_equal(file->given, *bytes)))))
        file = file->next;
    return file;
}

static bool can_be_kept(const char *path, const PpFileData *data) {
    return !data->problem && strcmp(path, "-") != 0;
}

// For a file that there is no room for, whose bytes may be the caller's.
static void keep_in_job(Job *job, PpFileData *data) {
    data->bytes.data = str_copy(&job->arena, data->bytes);
}

static bool read_once(const PpFileSystem *base, Job *job, const char *path, PpFileData *data) {
    const CachedFiles *cached = (const CachedFiles *)base;
    const KeptFile *file = find_file(cached->cache, path, NULL);
    if (!file) {
        bool exists = cached->files->read(cached->files, job, path, data);
        if (exists && !can_be_kept(path, data))
            return true;
        file = keep_file(cached->cache, job, path, exists ? data : NULL);
        if (!file && exists)
            keep_in_job(job, data);
        if (!file)
            return exists;
    }
    if (!file->given.data)
        return false;
    *data = file->data;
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
    const KeptFile *file = find_file(cached->cache, path, &data->bytes);
    if (!file)
        file = keep_file(cached->cache, job, path, data);
    data->is_kept = file != NULL;
    if (file)
        data->bytes = file->data.bytes;
    else
        keep_in_job(job, data);
    return true;
}

const PpFileSystem *driver_cached_files(Job *job, UmberCache *cache, const PpFileSystem *files,
                                        bool checks_bytes) {
    CachedFiles *cached = NEW(&job->arena, CachedFiles);
    *cached = (CachedFiles){
        {checks_bytes ? read_and_compare : read_once, files->find_other_case}, cache, files};
    return &cached->base;
}
