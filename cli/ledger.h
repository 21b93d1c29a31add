// What a batch knows of its files, and of the jobs that it has done.
//
// A job's record says: these arguments, with these bytes at the paths that it sought, gave these
// outputs and warnings. That stays true whatever happens afterwards, and it is compared with the
// disk before it is used. So no lost, old or rival state can make a shader stale.
#ifndef UMBER_CLI_LEDGER_H
#define UMBER_CLI_LEDGER_H

#include "cli.h"

// digest.c

typedef uint64_t Digest;

// What stands for a file's digest where there is none.
enum {
    DIGEST_UNSEEN,     // no job has used it, or nobody has looked
    DIGEST_ABSENT,     // there is no file
    DIGEST_UNREADABLE, // or it is a pipe or a device; only ever what is found
    DIGEST_MIXED,      // it changed between two reads; only ever what is used
    FIRST_REAL_DIGEST
};

// Continues an earlier digest, or any number.
Digest cli_digest(Digest before, const void *data, size_t size);
Digest cli_digest_contents(const void *data, size_t size);
// The same for what is in a regular file.
Digest cli_digest_file(const char *path);

// ledger.c. Any thread may call these.

typedef enum EntryKind {
    ENTRY_INPUT,
    ENTRY_OUTPUT,
    ENTRY_TEXT,
    ENTRY_LIST,
    ENTRY_RECORD
} EntryKind;

// The items of a record, each a list. A warning is two texts: what included its file, and the rest.
enum { RECORD_INPUTS, RECORD_OUTPUTS, RECORD_WARNINGS, RECORD_SIZE };

// A ledger has one entry for each distinct thing, so jobs share their paths, texts and lists.
typedef struct Entry {
    EntryKind kind;
    Digest key;
    size_t size;          // of one of the next two
    char *text;           // of a text, or a file's path; followed by a null
    struct Entry **items; // of a list or a record

    // Of a file:
    Digest used;     // what its jobs read or wrote
    Digest found;    // what was there when it was last looked at
    Digest stamp;    // of a status which, while it lasts, proves that `found` is there; or 0
    Digest identity; // equal for two paths to one file; 0 if there is none

    bool is_stale; // a file in it is not as it was used, by cli_check_files
    size_t number; // in the state file, from 1; or 0

    // For walks over the jobs: the first and the last that had this entry, and how many did.
    const void *first_job, *last_job;
    size_t job_count;
} Entry;

typedef struct Ledger {
    Entry **entries; // each after its items
    size_t count, record_count;
    Entry **slots; // by key
    size_t slot_count;
} Ledger;

void cli_clear_ledger(Ledger *ledger);
// These add the entry unless it is there. A record that is there gets the new items.
Entry *cli_enter_text(Ledger *ledger, EntryKind kind, const char *text, size_t size);
Entry *cli_enter_list(Ledger *ledger, Entry *const *items, size_t count);
Entry *cli_enter_record(Ledger *ledger, Digest key, Entry *const items[RECORD_SIZE]);
// The list of the paths that a compile sought.
Entry *cli_enter_inputs(Ledger *ledger, const UmberResult *result);
// Notes what has been written.
Entry *cli_enter_output(Ledger *ledger, const char *path, Digest digest);
// Notes what has been read. Its `user` is the ledger.
UmberSawFile cli_note_input;
// Returns null if there is none.
Entry *cli_find_record(const Ledger *ledger, Digest key);

// changes.c

// Looks at each file of a ledger that was just decoded, and finds which entries are stale.
void cli_check_files(Ledger *ledger, int thread_count);
// After the jobs have run, looks at each file that has no stamp for what they used.
void cli_stamp_files(Ledger *ledger, int thread_count);
// After that, returns when an input has changed, and has stopped changing.
void cli_wait_for_change(Ledger *ledger);

#endif
