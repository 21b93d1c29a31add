// Reading files, and noting which were read.
#include "driver/files.h"

#include "driver/cache.h"
#include "driver/clashes.h"
#include "driver/disk.h"

#include <errno.h>

static const char too_large[] = "it passes the limit of 256 MiB for a file";

typedef struct CallerFileSystem {
    PpFileSystem base;
    UmberReadFile *read_file;
    void *user;
    bool keeps_dots;
    bool is_cached; // so its bytes need no copy here
} CallerFileSystem;

// The disk, with a caller who is shown what is read.
typedef struct ShowingFileSystem {
    PpFileSystem base;
    UmberSawFile *saw_file;
    void *user;
} ShowingFileSystem;

// Tells the result of each file that is read through it.
typedef struct NotingFileSystem {
    PpFileSystem base;
    const PpFileSystem *files;
    UmberResult *result;
} NotingFileSystem;

Str driver_resolve_dots(Arena *arena, const char *path) {
    Text text = {.arena = arena};
    size_t scheme = strspn(path, "abcdefghijklmnopqrstuvwxyz"); // of a URL, and not a drive
    if (scheme > 1 && strncmp(path + scheme, "://", 3) == 0) {
        text_append(&text, (Str){path, scheme + 1});
        path += scheme + 1;
    }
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

// The first half of the identity of a file that has no number from the system.
#define BY_PATH UINT64_MAX

static void identify_by_path(Job *job, const char *path, PpFileData *data) {
    data->identity[0] = BY_PATH;
    data->identity[1] = atom_intern(&job->atoms, driver_resolve_dots(&job->arena, path));
}

void driver_renew_identity(Job *job, const char *path, PpFileData *data) {
    if (data->identity[0] == BY_PATH)
        identify_by_path(job, path, data);
}

static PpFileData file_from_memory(Job *job, const char *path, Str bytes, bool copies) {
    PpFileData data = {.problem = bytes.length > PP_MAX_FILE_SIZE ? too_large : NULL};
    if (!data.problem)
        data.bytes = (Str){copies ? str_copy(&job->arena, bytes) : bytes.data, bytes.length};
    identify_by_path(job, path, &data);
    return data;
}

static bool read_from_caller(const PpFileSystem *files, Job *job, const char *path,
                             PpFileData *data) {
    const CallerFileSystem *caller = (const CallerFileSystem *)files;
    const void *bytes = NULL;
    size_t size = 0;
    const char *name = caller->keeps_dots ? path : driver_resolve_dots(&job->arena, path).data;
    if (!caller->read_file(caller->user, name, &bytes, &size))
        return false;
    *data = file_from_memory(job, path, (Str){bytes, size},
                             !caller->is_cached || strcmp(path, "-") == 0);
    return true;
}

// Returns the problem, or null. A pipe has no size, so the room grows until the file ends within
// it.
static const char *read_to_end(Arena *arena, int descriptor, size_t expected, Str *bytes) {
    enum { LEAST_GROWTH = 64 << 10 };
    size_t room = expected + 1, size = 0;
    for (char *buffer = arena_alloc_raw(arena, room);;) {
        if (!driver_read_on_disk(descriptor, buffer, room, &size))
            return "reading it failed";
        if (size < room) {
            buffer[size] = '\0';
            *bytes = (Str){buffer, size};
            return NULL;
        }
        if (size > PP_MAX_FILE_SIZE)
            return too_large;
        room = min_u32((uint32_t)(4 * room + LEAST_GROWTH), PP_MAX_FILE_SIZE + 1);
        buffer = arena_grow(arena, buffer, size, size, room);
    }
}

// Running out of memory abandons the job, so it is caught here for as long as the file is open.
static void read_and_close(Job *job, int descriptor, size_t expected, PpFileData *data) {
    jmp_buf escape;
    job->arena.escape = &escape;
    if (setjmp(escape) == 0)
        data->problem = read_to_end(&job->arena, descriptor, expected, &data->bytes);
    job->arena.escape = &job->escape;
    driver_close_on_disk(descriptor);
    if (!data->problem && !data->bytes.data)
        longjmp(job->escape, ESCAPE_OUT_OF_MEMORY);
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
    int descriptor = driver_open_on_disk(path);
    if (descriptor >= 0)
        read_and_close(job, descriptor, (size_t)file.size, data);
    else
        data->problem = errno == EACCES ? "permission is denied" : "it cannot be opened";
    return true;
}

static bool read_and_show(const PpFileSystem *files, Job *job, const char *path, PpFileData *data) {
    const ShowingFileSystem *showing = (const ShowingFileSystem *)files;
    bool exists = read_from_disk(files, job, path, data);
    if (!exists)
        showing->saw_file(showing->user, path, NULL, 0);
    else if (!data->problem && strcmp(path, "-") != 0)
        showing->saw_file(showing->user, path, data->bytes.data, data->bytes.length);
    return exists;
}

static bool read_and_note(const PpFileSystem *files, Job *job, const char *path, PpFileData *data) {
    const NotingFileSystem *noting = (const NotingFileSystem *)files;
    UmberResult *result = noting->result;
    bool exists = noting->files->read(noting->files, job, path, data);
    vec_push(&job->arena, &result->sought_paths, path);
    if (exists)
        driver_note_input(result, path, data->identity[0] != BY_PATH ? data->identity : NULL);
    else if (result->only_finds_files)
        vec_push(&job->arena, &result->missing_paths, path);
    return exists;
}

const PpFileSystem *driver_file_system(UmberResult *result, const UmberCompileInfo *info) {
    static const PpFileSystem disk = {read_from_disk, driver_find_other_case};
    Job *job = &result->job;
    const PpFileSystem *files = &disk;
    if (info->read_file) {
        CallerFileSystem *caller = NEW(&job->arena, CallerFileSystem);
        *caller = (CallerFileSystem){{read_from_caller, NULL},
                                     info->read_file,
                                     info->user,
                                     info->flags & UMBER_KEEP_DOTS,
                                     info->cache != NULL};
        files = &caller->base;
        result->has_callers_files = true;
    } else if (info->saw_file) {
        ShowingFileSystem *showing = NEW(&job->arena, ShowingFileSystem);
        *showing =
            (ShowingFileSystem){{read_and_show, disk.find_other_case}, info->saw_file, info->user};
        files = &showing->base;
    }
    if (info->cache)
        files = driver_cached_files(job, info->cache, files, info->flags & UMBER_CHECK_CACHE);
    NotingFileSystem *noting = NEW(&job->arena, NotingFileSystem);
    *noting = (NotingFileSystem){{read_and_note, files->find_other_case}, files, result};
    return &noting->base;
}

PpFileData driver_read_input(Job *job, const PpFileSystem *files, const char *path,
                             const void *bytes, size_t size) {
    PpFileData data = {0};
    if (bytes)
        data = file_from_memory(job, path, (Str){bytes, size}, true);
    else if (!files->read(files, job, path, &data))
        data.problem = "there is no such file";
    if (data.problem)
        job_fatal(job, 0, "cannot read '%s': %s", path, data.problem);
    return data;
}
