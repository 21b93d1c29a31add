// The table of dxc's flags.
#ifndef UMBER_DRIVER_FLAGS_H
#define UMBER_DRIVER_FLAGS_H

#include "driver/arguments.h"

enum { FLAG_MAX_VALUES = 4 };

typedef struct Flag Flag;

// One use of a flag on a command line.
typedef struct FlagUse {
    UmberResult *result;
    Request *request;
    const Flag *flag;
    const char *values[FLAG_MAX_VALUES];
} FlagUse;

struct Flag {
    const char *name;                  // without its prefix, and with `-` where `_` is accepted too
    const char *values;                // a word for each value that it takes
    void (*apply)(const FlagUse *use); // null in a row that is a heading
    uint16_t field;                    // an offset in Request, for `apply`
    uint8_t constant;                  // likewise for `apply`
    const char *help;                  // null keeps it out of --help
};

// The flag that `text` spells without its prefix, or null. `*joined` becomes the value that
// follows the name in the same argument, or null.
const Flag *driver_find_flag(const char *text, const char **joined);
uint32_t driver_count_values(const Flag *flag);
void driver_apply_flag(const FlagUse *use);

// A command line as a PDB records it, without the word that is `input` itself.
ArgumentList driver_pair_arguments(Arena *arena, const StringList *words, const char *input);

#endif
