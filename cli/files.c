// The command's files. An output is written beside its place and then renamed, so that a failure
// or a kill at any moment leaves the old one whole.
#include "cli.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

typedef struct Pending {
    const UmberOutput *output;
    char *file;      // what it replaces; null for a stream
    char *temporary; // null unless it exists
} Pending;

// A step takes one output further, or else sets errno and returns false.
typedef bool Step(Pending *pending);

static bool locate(Pending *pending) {
    const char *path = pending->output->path;
    return strcmp(path, "-") == 0 || cli_locate_output(path, &pending->file);
}

static bool write_and_close(FILE *stream, const UmberOutput *output) {
    if (!stream)
        return false;
    if (stream != stdout)
        setvbuf(stream, NULL, _IONBF, 0);
    bool is_written = output->size == 0 || fwrite(output->data, output->size, 1, stream) == 1;
    int error = errno;
    bool is_closed = (stream == stdout ? fflush(stream) : fclose(stream)) == 0;
    if (!is_written)
        errno = error;
    return is_written && is_closed;
}

static bool write_stream(Pending *pending) {
    const char *path = pending->output->path;
    return pending->file || write_and_close(strcmp(path, "-") == 0 ? stdout : cli_open_stream(path),
                                            pending->output);
}

// The name is short whatever the output's is, and exclusive creation settles any race for it.
static FILE *create_temporary(Pending *pending) {
    enum { NAME_ROOM = 48, MAX_ATTEMPTS = 2 * MAX_OUTPUTS * MAX_THREADS };
    size_t folder_length = strlen(pending->file);
    while (folder_length > 0 && !strchr("/\\", pending->file[folder_length - 1]))
        folder_length--;
    char *name = malloc(folder_length + NAME_ROOM);
    if (!name)
        return NULL;
    memcpy(name, pending->file, folder_length);
    for (int attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
        snprintf(name + folder_length, NAME_ROOM, ".umber-%lu-%d.tmp", cli_process_id(), attempt);
        FILE *stream = cli_create_like(name, pending->file);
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

static bool write_temporary(Pending *pending) {
    return !pending->file || write_and_close(create_temporary(pending), pending->output);
}

static bool replace(Pending *pending) {
    if (pending->file && !cli_replace(pending->temporary, pending->file))
        return false;
    free(pending->temporary);
    pending->temporary = NULL;
    return true;
}

static void take_step(Step *step, Pending *all, size_t count, FileProblem *problem) {
    for (size_t i = 0; i < count && !problem->path; i++)
        if (!step(&all[i]))
            *problem = (FileProblem){all[i].output->path, errno};
}

Outputs cli_outputs_of(const UmberResult *result) {
    Outputs outputs = {.count = 0};
    const UmberOutput *output;
    for (size_t i = 0; i < MAX_OUTPUTS && (output = umber_result_output(result, i)) != NULL; i++)
        if (output->path)
            outputs.items[outputs.count++] = *output;
    return outputs;
}

FileProblem cli_write_outputs(const Outputs *outputs) {
    Pending all[MAX_OUTPUTS];
    size_t count = outputs->count;
    for (size_t i = 0; i < count; i++)
        all[i] = (Pending){.output = &outputs->items[i]};

    FileProblem problem = {0};
    take_step(locate, all, count, &problem);
    // A pipe may block for ever, so streams are written while the process can still be stopped.
    take_step(write_stream, all, count, &problem);
    cli_defer_stopping();
    take_step(write_temporary, all, count, &problem);
    // The first output is what a build system looks at, so it is the last to be renewed.
    for (size_t i = count; i-- > 0;) {
        take_step(replace, &all[i], 1, &problem);
        if (all[i].temporary)
            cli_remove(all[i].temporary);
        free(all[i].temporary);
        free(all[i].file);
    }
    cli_allow_stopping();
    return problem;
}

void cli_report_write(FileProblem problem) {
    if (problem.path && strcmp(problem.path, "-") == 0)
        fprintf(stderr, "error: cannot write to standard output: %s\n", strerror(problem.error));
    else if (problem.path)
        fprintf(stderr, "error: cannot write '%s': %s\n", problem.path, strerror(problem.error));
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
    FILE *stream = strcmp(path, "-") == 0 ? stdin : cli_open_to_read(path);
    void *data = stream ? read_stream(stream, size) : NULL;
    if (!data)
        fprintf(stderr, "error: cannot read '%s': %s\n", path, strerror(errno));
    if (stream && stream != stdin)
        fclose(stream);
    return data;
}
