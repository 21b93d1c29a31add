// What the command's files share. Paths and arguments are UTF-8 on every system.
#ifndef UMBER_CLI_H
#define UMBER_CLI_H

#include "umber.h"

enum { EXIT_REFUSED = 1, EXIT_USAGE = 2 };
enum { MILLISECOND = 1000 * 1000, SECOND = 1000 * MILLISECOND }; // by cli_now
enum { STANDARD_INPUT, STANDARD_OUTPUT, STANDARD_ERROR };

// main.c

// A subcommand gets the arguments after its name, and returns the exit status.
typedef int Subcommand(UmberContext *context, int count, char **arguments);

Subcommand cli_batch;

int cli_main(int count, char **arguments);
// Prints the result's messages, writes its outputs, destroys it, and returns the exit status.
int cli_finish(UmberResult *result);

// messages.c. Where there are threads, these need cli_lock.

#if defined(__GNUC__) && !defined(_WIN32)
__attribute__((format(printf, 1, 2)))
#endif
void cli_say(const char *format, ...);
void cli_flush_messages(void);

// memory.c

// A context for one thread that lasts as long as the process, or null where the default one is as
// good.
UmberContext *cli_create_context(void);
// Likewise, but for a cache that threads share. It is the same one each time.
UmberContext *cli_cache_context(void);

// lists.c

// realloc, for a list of `count` items. Without memory, it says so and ends the process.
void *cli_resize(void *memory, size_t count, size_t item_size);
// The same, for a list of `count` items that is about to get one more.
void *cli_make_room(void *memory, size_t count, size_t item_size);

// files.c

typedef struct FileProblem {
    const char *path; // null if there is none
    int error;        // errno
} FileProblem;

enum { MAX_OUTPUTS = 16 }; // there is at most one of each kind

typedef struct Outputs {
    UmberOutput items[MAX_OUTPUTS];
    size_t count;
    bool has_stream;
} Outputs;

// Those that have a path. They last as long as the result.
Outputs cli_outputs_of(const UmberResult *result);

typedef enum WriteMode { WRITE_ALWAYS, WRITE_IF_DIFFERENT } WriteMode;

// If one cannot be written, no file is replaced. Sets `has_stream` if any is no regular file.
FileProblem cli_write_outputs(Outputs *outputs, WriteMode mode);
// Says why the file could not be written, if there is a problem.
void cli_report_write(FileProblem problem);
// Sets errno if it fails.
bool cli_write_all(int descriptor, const void *data, size_t size);
// Fills the buffer, or as much of it as the file has left. Returns that count, or -1.
int cli_read_all(int descriptor, void *data, int size);
// Reads a whole file, or standard input for "-", into memory from malloc. Says why it cannot, and
// returns null.
void *cli_read_file(const char *path, size_t *size);

typedef struct Folders {
    char **paths; // from malloc, as each one is; a folder comes after the one that holds it
    size_t count;
} Folders;

// Makes the folders that are missing on the way to a file, and adds them to `made`. Sets errno if
// it fails.
bool cli_make_folders(const char *file, Folders *made);
void cli_forget_folders(Folders *made);

// posix.c or windows.c, which also has the program's entry point. A failure sets errno.

// A folder counts as absent, as it does for a compile.
typedef enum FileKind { FILE_ABSENT, FILE_REGULAR, FILE_OTHER } FileKind;

typedef struct FileStatus {
    FileKind kind;
    uint64_t device, number, size;
    int64_t written, changed; // its bytes, and anything about it; by cli_now's clock
} FileStatus;

FileStatus cli_file_status(const char *path);
// Nanoseconds since 1970.
int64_t cli_now(void);
void cli_sleep(int milliseconds);
// Returns a descriptor, or -1.
int cli_open_to_read(const char *path);
// Whether the path stands for an inherited descriptor, as /dev/stdout does.
bool cli_names_descriptor(const char *path);
// Opens a device, a pipe or an inherited descriptor. Returns a descriptor, or -1.
int cli_open_stream(const char *path);

typedef struct Destination {
    const char *file; // the regular file that a path leads to or would make; null for a stream
    char *owned;      // null, or from malloc; `file` may point to it
} Destination;

// Fills a destination that is all zeros. Returns false for what may not be written.
bool cli_locate_output(const char *path, Destination *destination);
// Returns a descriptor, or -1, with EEXIST if there is such a file. It gets the permissions of
// `model`, if that exists.
int cli_create_like(const char *path, const char *model);
// These two return a count of bytes, which may be less than asked for, or -1. They wait even on a
// descriptor that does not block.
int cli_read(int descriptor, void *data, int size);
int cli_write(int descriptor, const void *data, int size);
bool cli_close(int descriptor);
bool cli_replace(const char *from, const char *to);
void cli_remove(const char *path);
bool cli_make_folder(const char *path);
// Only if it is empty.
void cli_remove_folder(const char *path);
unsigned long cli_process_id(void);
// A request to stop the process waits until no thread is between these two.
void cli_defer_stopping(void);
void cli_allow_stopping(void);
// Comes before a second thread starts.
void cli_expect_threads(void);

// threads.c

enum { MAX_THREADS = 1024 };

// Runs the function on this thread and on as many more as can be started, up to `count` in all.
// Each has an index of its own, counting from 0.
void cli_run_on_threads(int count, void (*run)(void *user, int index), void *user);
// For the thread of that index. It is handed on from one task to the next, with its pages mapped.
UmberContext *cli_thread_context(int index);
int cli_processor_count(void);
bool cli_errors_go_to_terminal(void);
// The one lock, for the standard streams and for whatever threads gather.
void cli_lock(void);
void cli_unlock(void);
void cli_begin_offers(void);
// Passes an item to the thread that waits in cli_take. Returns false at once if none does.
bool cli_offer(void *item);
// For one thread. Returns null after cli_end_offers.
void *cli_take(void);
void cli_end_offers(void);

#endif
