// What the files of `umber batch` share.
#ifndef UMBER_CLI_BATCH_H
#define UMBER_CLI_BATCH_H

#include "ledger.h"

typedef struct BatchJob {
    UmberBatchJob given; // with the command line's flags after its own
    Digest key;          // of the arguments
    bool is_current;     // its outputs are up to date, so it does not run
    Entry *record;       // what the state file is to keep of it, if anything
    Entry *warnings;     // a list, unless it has failed or not run
    Entry *pdb;          // an output that other jobs may write too, or null
    Digest pdb_digest;
} BatchJob;

typedef struct Jobs {
    const char *path; // of the batch file
    BatchJob *items;
    size_t count;
    Ledger *ledger;
    UmberCache *cache;
    int thread_count;
    WriteMode write_mode;
} Jobs;

// batch_options.c

typedef struct BatchOptions {
    const char *path, *state_path;
    char **flags; // for every job
    size_t flag_count;
    size_t cache_limit; // in bytes, or 0 for the library's own
    int thread_count;
    bool forces, watches, has_no_state, wants_help;
} BatchOptions;

// Says what is wrong, and returns false.
bool cli_read_batch_options(BatchOptions *options, int count, char **arguments);
bool cli_print_batch_help(void);

// plan.c

// Returns 0 if no job would write a file that another needs, and then the outputs' folders are
// made. Otherwise it says why, and returns the exit status.
int cli_check_plan(UmberContext *context, const Jobs *jobs);

// run.c

typedef struct Tally {
    size_t compiled, failed, shared;
} Tally;

// `flags` are UmberCompileFlags.
UmberResult *cli_run_job(UmberContext *context, const Jobs *jobs, const BatchJob *job,
                         uint32_t flags);
// Runs the `count` jobs that are not current. It reports those that fail, and records the others.
Tally cli_run_jobs(const Jobs *jobs, size_t count);
// Ends a line of messages with the job's arguments. Among permutations, its line in the batch file
// would not say which job is meant.
void cli_say_arguments(const BatchJob *job);

// warnings.c

// Gives the list for BatchJob's `warnings`.
Entry *cli_list_warnings(Ledger *ledger, const UmberResult *result);
// Says each distinct warning once, in the order of the jobs, with how many jobs gave it.
void cli_report_warnings(const Jobs *jobs);

// state_file.c

typedef struct State {
    const char *path;     // null if there is to be no file
    unsigned char *bytes; // from malloc: as they were read, or as they were last made
    size_t size;
} State;

void cli_read_state(State *state);
// Fills an empty ledger. It stays empty if the bytes are damaged, or are another compiler's.
void cli_decode_state(const State *state, Ledger *ledger);
// Keeps the jobs' records. A file that cannot be written gets a warning.
void cli_save_state(State *state, const Jobs *jobs);

#endif
