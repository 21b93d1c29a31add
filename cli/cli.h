// What the command's files share.
#ifndef UMBER_CLI_H
#define UMBER_CLI_H

#include "umber.h"

enum { EXIT_REFUSED = 1, EXIT_USAGE = 2 };

// A subcommand gets the arguments after its name, and returns the exit status.
typedef int Subcommand(UmberContext *context, int count, char **arguments);

// A context that lasts as long as the process, or null where the default one is as good.
UmberContext *cli_create_context(void);

// Prints the result's messages, writes its outputs, destroys it, and returns the exit status.
int cli_finish(UmberResult *result);

// Writes each output that has a path. If one cannot be written, this says why, replaces no file,
// and returns false.
bool cli_write_outputs(const UmberOutput *outputs, size_t count);

// Reads a whole file, or standard input for "-", into memory from malloc. Says why it cannot, and
// returns null.
void *cli_read_file(const char *path, size_t *size);

#endif
