// The command's files. An output is written beside its place and then renamed, so that a failure
// or a kill at any moment leaves the old one whole.
#ifndef _WIN32
#define _XOPEN_SOURCE 700 // NOLINT: the name is POSIX's
#endif

#include "cli.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#ifdef _WIN32
#include <process.h>
#include <windows.h>
#else
#include <unistd.h>
#endif

// An output that waits to be renamed. Both names are from malloc, or null.
typedef struct Pending {
    char *temporary;
    char *resolved; // where a symbolic link leads
} Pending;

static bool report(const char *verb, const char *path) {
    fprintf(stderr, "error: cannot %s '%s': %s\n", verb, path, strerror(errno));
    return false;
}

// Devices and pipes cannot be replaced, and are written in place.
static bool is_replaceable(const char *path, Pending *pending) {
    struct stat status;
#ifdef _WIN32
    (void)pending;
    if (_stricmp(path, "nul") == 0 || strncmp(path, "\\\\.\\", 4) == 0)
        return false;
#else
    // These stand for a descriptor that the caller holds, whatever it is open on.
    if (strcmp(path, "/dev/stdout") == 0 || strncmp(path, "/dev/fd/", strlen("/dev/fd/")) == 0)
        return false;
    if (lstat(path, &status) != 0 || S_ISREG(status.st_mode))
        return true;
    pending->resolved = realpath(path, NULL);
    if (!pending->resolved)
        return false;
#endif
    return stat(path, &status) != 0 || (status.st_mode & S_IFMT) == S_IFREG;
}

static bool replace_file(const char *from, const char *to) {
#ifdef _WIN32
    errno = EACCES;
    return MoveFileExA(from, to, MOVEFILE_REPLACE_EXISTING) != 0;
#else
    return rename(from, to) == 0;
#endif
}

// The name is short whatever the output's is, and exclusive creation settles any race for it.
static FILE *create_beside(const char *path, Pending *pending) {
    enum { NAME_ROOM = 48, MAX_ATTEMPTS = 1000 };
    size_t folder_length = strlen(path);
    while (folder_length > 0 && path[folder_length - 1] != '/' && path[folder_length - 1] != '\\')
        folder_length--;
    char *name = malloc(folder_length + NAME_ROOM);
    if (!name)
        return NULL;
    memcpy(name, path, folder_length);
    for (int attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
        snprintf(name + folder_length, NAME_ROOM, ".umber-%ld-%d.tmp", (long)getpid(), attempt);
        FILE *stream = fopen(name, "wbx");
        if (stream) {
            pending->temporary = name;
            return stream;
        }
        if (errno != EEXIST)
            break;
    }
    free(name);
    return NULL;
}

static bool write_output(const UmberOutput *output, Pending *pending) {
    const char *path = output->path;
    FILE *stream = stdout;
    if (strcmp(path, "-") != 0) {
        if (is_replaceable(path, pending))
            stream = create_beside(pending->resolved ? pending->resolved : path, pending);
        else
            stream = fopen(path, "wb");
        if (!stream)
            return report("write", path);
        setvbuf(stream, NULL, _IONBF, 0);
    }
    bool is_whole = output->size == 0 || fwrite(output->data, output->size, 1, stream) == 1;
    is_whole &= (stream == stdout ? fflush(stream) : fclose(stream)) == 0;
    return is_whole || report("write", path);
}

bool cli_write_result(const UmberResult *result) {
    enum { MAX_OUTPUTS = 16 }; // there is at most one of each kind
    UmberOutput outputs[MAX_OUTPUTS];
    Pending pending[MAX_OUTPUTS] = {0};
    size_t count = 0;
    for (; count < MAX_OUTPUTS && umber_result_output(result, count); count++)
        outputs[count] = *umber_result_output(result, count);

    bool is_written = true;
    for (size_t i = 0; i < count && is_written; i++)
        if (outputs[i].path)
            is_written = write_output(&outputs[i], &pending[i]);
    for (size_t i = 0; i < count; i++) {
        const char *path = pending[i].resolved ? pending[i].resolved : outputs[i].path;
        if (pending[i].temporary && is_written && !replace_file(pending[i].temporary, path))
            is_written = report("write", outputs[i].path);
        if (pending[i].temporary && !is_written)
            remove(pending[i].temporary);
        free(pending[i].temporary);
        free(pending[i].resolved);
    }
    return is_written;
}

static void *read_stream(FILE *stream, size_t *size) {
    enum { FIRST_CAPACITY = 1 << 20, MAX_CAPACITY = 1 << 30 };
    char *data = NULL;
    *size = 0;
    for (size_t capacity = FIRST_CAPACITY; capacity <= MAX_CAPACITY; capacity *= 2) {
        char *grown = realloc(data, capacity);
        if (!grown)
            break;
        data = grown;
        *size += fread(data + *size, 1, capacity - *size, stream);
        if (ferror(stream))
            break;
        if (*size < capacity)
            return data;
        errno = EFBIG;
    }
    free(data);
    return NULL;
}

void *cli_read_file(const char *path, size_t *size) {
    FILE *stream = strcmp(path, "-") == 0 ? stdin : fopen(path, "rb");
    void *data = stream ? read_stream(stream, size) : NULL;
    if (!data)
        report("read", path);
    if (stream && stream != stdin)
        fclose(stream);
    return data;
}
