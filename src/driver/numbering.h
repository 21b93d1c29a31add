// Makes a job's tokens ready for the checkpoints: in one array, numbered, with their keywords
// marked, and digested. The array is kept, so a job pays only where it differs from the last.
#ifndef UMBER_DRIVER_NUMBERING_H
#define UMBER_DRIVER_NUMBERING_H

#include "hlsl/pp/passages.h"
#include "hlsl/sema/checkpoints.h"

// All its jobs must have one table of atoms, which intern_builtin_words has seen.
typedef struct Numbering {
    Arena *arena;
    uint32_t language_version;  // that `keywords` are for
    VEC(uint8_t) keywords;      // by atom
    VEC(uint64_t) atom_digests; // likewise

    // Of the last job.
    Tokens tokens;
    Repeats repeats;
    VEC(uint64_t) block_digests; // 0 for a block that has changed since it was digested
} Numbering;

// The tokens last until the next call. Returns false for a source whose files leave no locations
// for the numbers; the tokens then keep their own.
bool number_tokens(Numbering *numbering, Job *job, uint32_t language_version,
                   const PassageOutput *output, NumberedTokens *numbered);

#endif
