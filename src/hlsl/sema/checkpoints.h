// Copies of the checker's whole state, from which jobs that start with the same tokens go on.
#ifndef UMBER_HLSL_SEMA_CHECKPOINTS_H
#define UMBER_HLSL_SEMA_CHECKPOINTS_H

#include "base/job.h"
#include "hlsl/sema/checker.h"

enum { TOKENS_PER_BLOCK = 256, MAX_CHECKPOINTS = 96, BOUNDARY_SLOTS = 1 << 13 };

// Tokens whose locations are their numbers (source_number_tokens), so that nothing tells them from
// the same tokens of another source. Their keywords are marked.
typedef struct NumberedTokens {
    Tokens tokens;
    const uint64_t *prefixes; // by a count of whole blocks: the digest of so many, from the start
    uint64_t digest;          // of all
} NumberedTokens;

// The last declaration that starts safely inside a prefix that some job has had.
typedef struct Boundary {
    uint32_t key, position;
    uint32_t partings; // how many jobs have parted from all earlier ones here
} Boundary;

// One job at a time may use it, and all those jobs must have one table of atoms.
typedef struct Checkpoints {
    Job job;                                   // in which the checker runs
    struct Checkpoint *saved[MAX_CHECKPOINTS]; // the last that was used comes first
    uint32_t count;
    size_t saved_size, room;
    Boundary boundaries[BOUNDARY_SLOTS];
} Checkpoints;

// It must not move afterwards.
void checkpoints_init(Checkpoints *checkpoints, const Allocator *allocator);
void checkpoints_destroy(Checkpoints *checkpoints);
size_t checkpoints_size(const Checkpoints *checkpoints);
// Drops those that have gone unused longest, until it has no more than that size, or none is left.
// It then tries to stay within that.
void checkpoints_trim(Checkpoints *checkpoints, size_t size);

// As hlsl_check, if that would find no error. Otherwise it reports nothing and returns null. The
// program lasts until the next call, and so do `warnings`, which are those before any pragma.
Program *checkpoints_check(Checkpoints *checkpoints, Job *job, const CompileOptions *options,
                           const NumberedTokens *source, Diagnostics *warnings);

#endif
