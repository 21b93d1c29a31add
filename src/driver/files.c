// Reading files. No file is open while memory is allocated, because that may abandon the job.
#include "driver/files.h"

#include "driver/cache.h"
#include "driver/disk.h"

static const char too_large[] = "it passes the limit of 256 MiB for a file";

typedef struct CallerFileSystem {
    PpFileSystem base;
    UmberReadFile *read_file;
    void *user;
} CallerFileSystem;

Str driver_resolve_dots(Arena *arena, const char *path) {
    Text text = {.arena = arena};
    for (; *path == '/' || *path == '\\'; path++)
        text_putc(&text, '/');
    size_t root = text.length;
    size_t droppable = 0;
    while (*path) {
        Str part = {path, strcspn(path, "/\\")};
        path += part.length + (path[part.length] != '\0');
        bool is_parent = str_equal(part, STR(".."));
        if (is_parent && droppable > 0) {
            droppable--;
            while (text.length > root && text.data[--text.length] != '/')
                continue;
        } else if (part.length > 0 && !str_equal(part, STR("."))) {
            text_puts(&text, text.length > root ? "/" : "");
            text_append(&text, part);
            droppable += !is_parent;
        }
    }
    return text_finish(&text);
}

// For files that have no number from the system.
static void identify_by_path(Job *job, const char *path, PpFileData *data) {
    data->identity[0] = UINT64_MAX;
    data->identity[1] = atom_intern(&job->atoms, driver_resolve_dots(&job->arena, path));
}

void driver_renew_identity(Job *job, const char *path, PpFileData *data) {
    if (data->identity[0] == UINT64_MAX)
        identify_by_path(job, path, data);
}

static PpFileData file_from_memory(Job *job, const char *path, const void *bytes, size_t size) {
    PpFileData data = {.problem = size > PP_MAX_FILE_SIZE ? too_large : NULL};
    if (!data.problem)
        data.bytes = (Str){str_copy(&job->arena, (Str){bytes, size}), size};
    identify_by_path(job, path, &data);
    return data;
}

static bool read_from_caller(const PpFileSystem *files, Job *job, const char *path,
                             PpFileData *data) {
    const CallerFileSystem *caller = (const CallerFileSystem *)files;
    const void *bytes = NULL;
    size_t size = 0;
    if (!caller->read_file(caller->user, driver_resolve_dots(&job->arena, path).data, &bytes,
                           &size))
        return false;
    *data = file_from_memory(job, path, bytes, size);
    return true;
}

static void read_from_disk_into(const char *path, char *buffer, size_t room, PpFileData *data) {
    static const char *const problems[] = {[DISK_DENIED] = "permission is denied",
                                           [DISK_UNOPENED] = "it cannot be opened",
                                           [DISK_FAILED] = "reading it failed"};
    size_t size;
    DiskRead outcome = driver_read_on_disk(path, buffer, room, &size);
    if (outcome != DISK_READ)
        data->problem = problems[outcome];
    else if (size == room)
        data->problem = size > PP_MAX_FILE_SIZE ? too_large : "it grew while it was read";
    else
        buffer[size] = '\0';
    data->bytes = (Str){buffer, size};
}

static bool read_from_disk(const PpFileSystem *files, Job *job, const char *path,
                           PpFileData *data) {
    (void)files;
    DiskFile file = {0};
    if (strcmp(path, "-") != 0 && !driver_find_on_disk(path, &file))
        return false;
    *data = (PpFileData){.identity = {file.identity[0], file.identity[1]}};
    if (file.identity[1] == 0)
        identify_by_path(job, path, data);
    if (file.size > PP_MAX_FILE_SIZE) {
        data->problem = too_large;
        return true;
    }
    // A pipe has no size and cannot be opened twice. The pages that it leaves unused cost nothing.
    size_t room = file.has_size ? (size_t)file.size : PP_MAX_FILE_SIZE;
    read_from_disk_into(path, arena_alloc_raw(&job->arena, room + 1), room + 1, data);
    return true;
}

static const PpFileSystem disk = {read_from_disk, driver_find_other_case};

const PpFileSystem *driver_uncached_files(Job *job, const UmberCompileInfo *info) {
    if (!info->read_file)
        return &disk;
    CallerFileSystem *caller = NEW(&job->arena, CallerFileSystem);
    *caller = (CallerFileSystem){{read_from_caller, NULL}, info->read_file, info->user};
    return &caller->base;
}

const PpFileSystem *driver_file_system(Job *job, const UmberCompileInfo *info) {
    const PpFileSystem *files = driver_uncached_files(job, info);
    return info->cache ? driver_cached_files(job, info->cache, files) : files;
}

PpFileData driver_read_input(Job *job, const PpFileSystem *files, const char *path,
                             const void *bytes, size_t size) {
    PpFileData data = {0};
    if (bytes)
        data = file_from_memory(job, path, bytes, size);
    else if (!files->read(files, job, path, &data))
        data.problem = "there is no such file";
    if (data.problem)
        job_fatal(job, 0, "cannot read '%s': %s", path, data.problem);
    return data;
}
