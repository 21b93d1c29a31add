// Reading files. No file is open while memory is allocated, because that may abandon the job.
#ifndef _WIN32
#define _XOPEN_SOURCE 700 // NOLINT: the name is POSIX's
#endif

#include "driver/files.h"

#include "driver/cache.h"

#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>

#ifndef _WIN32
#include <dirent.h>
#endif

static const char too_large[] = "it passes the limit of 256 MiB for a file";

typedef struct CallerFileSystem {
    PpFileSystem base;
    UmberReadFile *read_file;
    void *user;
} CallerFileSystem;

// Drops each `.`, and each `..` with the folder before it.
static Str resolve_dots(Arena *arena, const char *path) {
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
    data->identity[1] = atom_intern(&job->atoms, resolve_dots(&job->arena, path));
}

void driver_renew_identity(Job *job, const char *path, PpFileData *data) {
    if (data->identity[0] == UINT64_MAX)
        identify_by_path(job, path, data);
}

PpFileData driver_file_from_memory(Job *job, const char *path, const void *bytes, size_t size) {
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
    if (!caller->read_file(caller->user, resolve_dots(&job->arena, path).data, &bytes, &size))
        return false;
    *data = driver_file_from_memory(job, path, bytes, size);
    return true;
}

static void read_from_disk_into(const char *path, char *buffer, size_t room, PpFileData *data) {
    FILE *stream = strcmp(path, "-") == 0 ? stdin : fopen(path, "rb");
    if (!stream) {
        data->problem = errno == EACCES ? "permission is denied" : "it cannot be opened";
        return;
    }
    if (stream != stdin)
        setvbuf(stream, NULL, _IONBF, 0);
    size_t size = fread(buffer, 1, room, stream);
    if (ferror(stream))
        data->problem = "reading it failed";
    else if (size == room)
        data->problem = size > PP_MAX_FILE_SIZE ? too_large : "it grew while it was read";
    else
        buffer[size] = '\0';
    data->bytes = (Str){buffer, size};
    if (stream != stdin)
        fclose(stream);
}

static bool read_from_disk(const PpFileSystem *files, Job *job, const char *path,
                           PpFileData *data) {
    (void)files;
    struct stat status = {0};
    if (strcmp(path, "-") != 0 &&
        (stat(path, &status) != 0 || (status.st_mode & S_IFMT) == S_IFDIR))
        return false;
    *data = (PpFileData){.identity = {(uint64_t)status.st_dev, (uint64_t)status.st_ino}};
    if (status.st_ino == 0)
        identify_by_path(job, path, data);
    if (status.st_size > PP_MAX_FILE_SIZE) {
        data->problem = too_large;
        return true;
    }
    // A pipe has no size and cannot be opened twice. The pages that it leaves unused cost nothing.
    size_t room = (status.st_mode & S_IFMT) == S_IFREG ? (size_t)status.st_size : PP_MAX_FILE_SIZE;
    read_from_disk_into(path, arena_alloc_raw(&job->arena, room + 1), room + 1, data);
    return true;
}

#ifdef _WIN32
static const PpFileSystem disk = {read_from_disk, NULL};
#else
// Rewrites `name` to the first spelling, in byte order, that the folder has.
static void match_case(const char *folder, char *name, size_t length) {
    DIR *entries = opendir(folder);
    if (!entries)
        return;
    bool is_found = false;
    for (struct dirent *entry; (entry = readdir(entries)) != NULL;) {
        if (str_equal_ignoring_case(str_of(entry->d_name), (Str){name, length}) &&
            (!is_found || memcmp(entry->d_name, name, length) < 0)) {
            memcpy(name, entry->d_name, length);
            is_found = true;
        }
    }
    closedir(entries);
}

static const char *find_other_case(Job *job, const char *path) {
    enum { MAX_PATH_LENGTH = 4096 };
    if (strlen(path) > MAX_PATH_LENGTH)
        return NULL;
    char *found = str_copy(&job->arena, str_of(path));
    struct stat status;
    for (size_t at = 0; at < strlen(found);) {
        size_t length = strcspn(found + at, "/");
        if (length > 0 && stat(str_copy(&job->arena, (Str){found, at + length}), &status) != 0)
            match_case(at > 0 ? str_copy(&job->arena, (Str){found, at}) : ".", found + at, length);
        at += length + 1;
    }
    return stat(found, &status) == 0 && strcmp(found, path) != 0 ? found : NULL;
}

static const PpFileSystem disk = {read_from_disk, find_other_case};
#endif

static const PpFileSystem *uncached_files(Job *job, const UmberCompileInfo *info) {
    if (!info->read_file)
        return &disk;
    CallerFileSystem *caller = NEW(&job->arena, CallerFileSystem);
    *caller = (CallerFileSystem){{read_from_caller, NULL}, info->read_file, info->user};
    return &caller->base;
}

const PpFileSystem *driver_file_system(Job *job, const UmberCompileInfo *info) {
    const PpFileSystem *files = uncached_files(job, info);
    return info->cache ? driver_cached_files(job, info->cache, files) : files;
}
