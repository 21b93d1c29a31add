// What the command's files share.
#ifndef UMBER_CLI_H
#define UMBER_CLI_H

#include "umber.h"

enum { EXIT_REFUSED = 1, EXIT_USAGE = 2 };

// A subcommand gets the arguments after its name, and returns the exit status.
typedef int Subcommand(UmberContext *context, int count, char **arguments);

Subcommand cli_batch;

// A context for one thread that lasts as long as the process, or null where the default one is as
// good.
UmberContext *cli_create_context(void);

// Prints the result's messages, writes its outputs, destroys it, and returns the exit status.
int cli_finish(UmberResult *result);

// Writes each output that has a path. If one cannot be written, this says why, replaces no file,
// and returns false.
bool cli_write_result(const UmberResult *result);

// Reads a whole file, or standard input for "-", into memory from malloc. Says why it cannot, and
// returns null.
void *cli_read_file(const char *path, size_t *size);

// threads.c

enum { MAX_THREADS = 1024 };

// Runs the function on this thread and on as many more as can be started, up to `count` in all.
void cli_run_on_threads(int count, void (*run)(void *user), void *user);
int cli_processor_count(void);
bool cli_errors_go_to_terminal(void);
// Keeps other threads from writing to standard error.
void cli_lock_errors(void);
void cli_unlock_errors(void);

#endif
