// The command's files. An output is written beside its place and then renamed, so that a failure
// or a kill at any moment leaves the old one whole.
//
// The usual output needs neither a stream nor malloc, whose first use maps pages and so takes a
// twentieth of a small compile.
#include "cli.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SHORT_PATH_ROOM = 256 };

#ifdef _WIN32
static const char separators[] = "/\\:";
#else
static const char separators[] = "/";
#endif

typedef struct Pending {
    const UmberOutput *output;
    Destination destination;
    bool is_there_already, has_temporary;
    char *long_temporary; // its path, from malloc, if there is no room for that below
    char short_temporary[SHORT_PATH_ROOM];
} Pending;

// A step takes one output further, or else sets errno and returns false.
typedef bool Step(Pending *pending);

static bool locate(Pending *pending) {
    const char *path = pending->output->path;
    return strcmp(path, "-") == 0 || cli_locate_output(path, &pending->destination);
}

bool cli_write_all(int descriptor, const void *data, size_t size) {
    enum { MAX_WRITE = 1 << 30 };
    for (size_t done = 0; done < size;) {
        size_t left = size - done;
        int count = cli_write(descriptor, (const char *)data + done,
                              left < MAX_WRITE ? (int)left : MAX_WRITE);
        if (count == 0)
            errno = ENOSPC;
        if (count <= 0)
            return false;
        done += (size_t)count;
    }
    return true;
}

int cli_read_all(int descriptor, void *data, int size) {
    int done = 0, count = 1;
    while (done < size && (count = cli_read(descriptor, (char *)data + done, size - done)) > 0)
        done += count;
    return count < 0 ? -1 : done;
}

static bool compare(Pending *pending) {
    enum { PIECE_SIZE = 16 << 10 };
    const char *file = pending->destination.file, *data = pending->output->data;
    size_t left = pending->output->size;
    FileStatus status = file ? cli_file_status(file) : (FileStatus){.kind = FILE_OTHER};
    int descriptor =
        status.kind == FILE_REGULAR && status.size == left ? cli_open_to_read(file) : -1;
    if (descriptor < 0)
        return true;
    char piece[PIECE_SIZE];
    while (left > 0) {
        int size = left < PIECE_SIZE ? (int)left : PIECE_SIZE;
        if (cli_read_all(descriptor, piece, size) != size || memcmp(piece, data, (size_t)size) != 0)
            break;
        data += size;
        left -= (size_t)size;
    }
    cli_close(descriptor);
    pending->is_there_already = left == 0;
    return true;
}

static bool write_and_close(int descriptor, const UmberOutput *output) {
    if (descriptor < 0)
        return false;
    bool is_written = cli_write_all(descriptor, output->data, output->size);
    int error = errno;
    bool is_closed = cli_close(descriptor);
    if (!is_written)
        errno = error;
    return is_written && is_closed;
}

static bool write_stream(Pending *pending) {
    const UmberOutput *output = pending->output;
    if (strcmp(output->path, "-") != 0)
        return pending->destination.file || write_and_close(cli_open_stream(output->path), output);
    cli_lock(); // so that the listings of a batch's jobs do not mingle
    bool is_written = cli_write_all(STANDARD_OUTPUT, output->data, output->size);
    cli_unlock();
    return is_written;
}

static char *temporary_path(Pending *pending) {
    return pending->long_temporary ? pending->long_temporary : pending->short_temporary;
}

// The length of what comes before the last name in the first `length` bytes of a path.
static size_t folder_length_of(const char *path, size_t length) {
    while (length > 0 && !strchr(separators, path[length - 1]))
        length--;
    return length;
}

// The name is short whatever the output's is, and exclusive creation settles any race for it.
static int create_temporary(Pending *pending) {
    enum { NAME_ROOM = 48, MAX_ATTEMPTS = 1 << 15 };
    static atomic_uint next_number;
    const char *file = pending->destination.file;
    size_t folder_length = folder_length_of(file, strlen(file));
    if (folder_length + NAME_ROOM > SHORT_PATH_ROOM) {
        pending->long_temporary = malloc(folder_length + NAME_ROOM);
        if (!pending->long_temporary)
            return -1;
    }
    char *path = memcpy(temporary_path(pending), file, folder_length);
    for (int attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
        snprintf(path + folder_length, NAME_ROOM, ".umber-%lu-%u.tmp", cli_process_id(),
                 atomic_fetch_add(&next_number, 1));
        int descriptor = cli_create_like(path, file);
        pending->has_temporary = descriptor >= 0;
        if (pending->has_temporary || errno != EEXIST)
            return descriptor;
    }
    return -1;
}

static bool write_temporary(Pending *pending) {
    return !pending->destination.file || pending->is_there_already ||
           write_and_close(create_temporary(pending), pending->output);
}

static bool replace(Pending *pending) {
    if (pending->has_temporary && !cli_replace(temporary_path(pending), pending->destination.file))
        return false;
    pending->has_temporary = false;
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

FileProblem cli_write_outputs(Outputs *outputs, WriteMode mode) {
    Pending all[MAX_OUTPUTS];
    size_t count = outputs->count;
    for (size_t i = 0; i < count; i++)
        all[i] = (Pending){.output = &outputs->items[i]};

    FileProblem problem = {0};
    take_step(locate, all, count, &problem);
    for (size_t i = 0; i < count; i++)
        outputs->has_stream |= !all[i].destination.file;
    if (mode == WRITE_IF_DIFFERENT)
        take_step(compare, all, count, &problem);
    // A pipe may block for ever, so streams are written while the process can still be stopped.
    take_step(write_stream, all, count, &problem);
    cli_defer_stopping();
    take_step(write_temporary, all, count, &problem);
    // The first output is what a build system looks at, so it is the last to be renewed.
    for (size_t i = count; i-- > 0;) {
        take_step(replace, &all[i], 1, &problem);
        if (all[i].has_temporary)
            cli_remove(temporary_path(&all[i]));
        free(all[i].long_temporary);
        free(all[i].destination.owned);
    }
    cli_allow_stopping();
    return problem;
}

void cli_report_write(FileProblem problem) {
    if (problem.path && strcmp(problem.path, "-") == 0)
        cli_say("error: cannot write to standard output: %s\n", strerror(problem.error));
    else if (problem.path)
        cli_say("error: cannot write '%s': %s\n", problem.path, strerror(problem.error));
}

static void *read_to_end(int descriptor, size_t *size) {
    enum { FIRST_CAPACITY = 1 << 20, MAX_CAPACITY = 1 << 30 };
    char *data = NULL;
    int count = 1;
    *size = 0;
    for (size_t capacity = FIRST_CAPACITY; capacity <= MAX_CAPACITY && count > 0; capacity *= 2) {
        char *grown = realloc(data, capacity);
        if (!grown)
            break;
        data = grown;
        while (*size < capacity &&
               (count = cli_read(descriptor, data + *size, (int)(capacity - *size))) > 0)
            *size += (size_t)count;
        if (count == 0)
            return data;
        if (count > 0)
            errno = EFBIG;
    }
    free(data);
    return NULL;
}

void *cli_read_file(const char *path, size_t *size) {
    int descriptor = strcmp(path, "-") == 0 ? STANDARD_INPUT : cli_open_to_read(path);
    void *data = descriptor >= 0 ? read_to_end(descriptor, size) : NULL;
    if (!data)
        cli_say("error: cannot read '%s': %s\n", path, strerror(errno));
    if (descriptor > STANDARD_INPUT)
        cli_close(descriptor);
    return data;
}

// The folder is the first `length` bytes of the path, of which the last is a separator.
static bool make_folder(const char *path, size_t length, Folders *made) {
    char *folder = memcpy(cli_resize(NULL, length + 1, 1), path, length);
    folder[length] = '\0';
    size_t outer_length = folder_length_of(path, length - 1);
    bool is_made = cli_make_folder(folder) ||
                   (errno == ENOENT && outer_length > 0 && make_folder(path, outer_length, made) &&
                    cli_make_folder(folder));
    if (!is_made) {
        int error = errno;
        free(folder);
        errno = error;
        return error == EEXIST;
    }
    made->paths = cli_make_room(made->paths, made->count, sizeof *made->paths);
    made->paths[made->count++] = folder;
    return true;
}

bool cli_make_folders(const char *file, Folders *made) {
    size_t length = folder_length_of(file, strlen(file));
    return length == 0 || make_folder(file, length, made);
}

void cli_forget_folders(Folders *made) {
    while (made->count > 0)
        free(made->paths[--made->count]);
    free(made->paths);
    made->paths = NULL;
}
