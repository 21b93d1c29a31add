// The command line of `umber batch`.
#include "batch.h"

#include <stdlib.h>
#include <string.h>

#define USAGE "Usage: umber batch [OPTIONS] FILE [-- FLAGS]\n"

static const char help[] = USAGE
    "\n"
    "Runs the compiles in FILE, or in standard input for -, and does again only those whose flags,\n"
    "sources or outputs have changed. FLAGS are added to every job, after its own.\n"
    "\n"
    "  -j THREADS        how many compile at once; by default, one for each processor\n"
    "  --force           compile every job, and write every output\n"
    "  --watch           keep running, and build again whenever FILE or a source is saved\n"
    "  --state PATH      where to remember what is done; by default, FILE.umber-state\n"
    "  --no-state        neither read nor write that\n"
    "  --cache-limit MB  bound the memory in which jobs share their work\n"
    "\n"
    "Each line of FILE has the flags of one compile, which umber --help lists. Paths are relative\n"
    "to the working folder, and the outputs' folders are made as needed.\n"
    "\n"
    "  \"a b\"           quotes keep blanks\n"
    "  # text          a comment\n"
    "  \\               alone at the end of a line, continues it\n"
    "  -vary NAME=A,B  a job for each value of the macro; an empty value leaves it undefined\n"
    "  {NAME}          that value, which an output's name must have\n"
    "  -common FLAGS   as a line, puts FLAGS before each job's, until the next such line\n"
    "\n"
    "For example:\n"
    "\n"
    "  -common -I include -spirv\n"
    "  -T vs_6_6 -E vertex lit.hlsl -Fo out/lit_vs.spv\n"
    "  -T ps_6_6 -E pixel lit.hlsl -vary LIGHTS=1,2,4 -vary FOG=,1 \\\n"
    "      -Fo out/lit_{LIGHTS}_{FOG}.spv\n";

bool cli_print_batch_help(void) {
    return cli_write_all(STANDARD_OUTPUT, help, sizeof help - 1);
}

typedef struct Arguments {
    char **next, **end;
} Arguments;

// Takes an option that has a value: the next argument, or what follows `joint` in this one. The
// value is empty if it is missing, and null if this is some other argument.
static const char *take_value(Arguments *rest, const char *name, const char *joint) {
    const char *argument = *rest->next;
    size_t length = strlen(name);
    if (strcmp(argument, name) == 0)
        return rest->next + 1 < rest->end ? *++rest->next : "";
    bool is_joined = strncmp(argument, name, length) == 0 &&
                     strncmp(argument + length, joint, strlen(joint)) == 0;
    return is_joined ? argument + length + strlen(joint) : NULL;
}

// Returns 0 for what is not from 1 to `most`.
static int parse_count(const char *digits, int most) {
    char *end;
    long count = strtol(digits, &end, 10);
    return *end == '\0' && count >= 1 && count <= most ? (int)count : 0;
}

static bool refuse(const char *message) {
    cli_say("error: %s\n" USAGE, message);
    return false;
}

static bool read_argument(BatchOptions *options, Arguments *rest) {
    const char *argument = *rest->next, *value;
    if ((value = take_value(rest, "-j", "")) != NULL) {
        options->thread_count = parse_count(value, MAX_THREADS);
        return options->thread_count > 0 || refuse("-j takes a number of threads, from 1 to 1024");
    }
    if ((value = take_value(rest, "--state", "=")) != NULL) {
        options->state_path = value;
        return (*value && strcmp(value, "-") != 0) || refuse("--state takes a file's path");
    }
    if ((value = take_value(rest, "--cache-limit", "=")) != NULL) {
        enum { MEGABYTE = 1 << 20, MAX_MEGABYTES = 1 << 20 };
        size_t count = (size_t)parse_count(value, MAX_MEGABYTES);
        options->cache_limit = count < SIZE_MAX / MEGABYTE ? count * MEGABYTE : SIZE_MAX;
        return count > 0 || refuse("--cache-limit takes a number of megabytes, from 1 to 1048576");
    }
    bool *option = strcmp(argument, "--force") == 0      ? &options->forces
                   : strcmp(argument, "--watch") == 0    ? &options->watches
                   : strcmp(argument, "--no-state") == 0 ? &options->has_no_state
                   : strcmp(argument, "--help") == 0     ? &options->wants_help
                                                         : NULL;
    if (option) {
        *option = true;
    } else if (argument[0] == '-' && argument[1] != '\0') {
        cli_say("error: a batch has no option '%s'; flags for every job come after --\n" USAGE,
                argument);
        return false;
    } else if (options->path) {
        return refuse("a batch takes one file of jobs");
    } else {
        options->path = argument;
    }
    return true;
}

bool cli_read_batch_options(BatchOptions *options, int count, char **arguments) {
    *options = (BatchOptions){.thread_count = cli_processor_count()};
    Arguments rest = {arguments, arguments + count};
    for (; rest.next < rest.end && strcmp(*rest.next, "--") != 0; rest.next++)
        if (!read_argument(options, &rest))
            return false;
    options->flags = rest.next + (rest.next < rest.end);
    options->flag_count = (size_t)(rest.end - options->flags);
    if (options->state_path && options->has_no_state)
        return refuse("--state and --no-state exclude each other");
    return options->wants_help || options->path ||
           refuse("name a file of jobs, or - for standard input");
}
