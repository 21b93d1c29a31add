// What the preprocessor has made of files for earlier jobs, so that it need not read them again.
#ifndef UMBER_HLSL_PP_PASSAGES_H
#define UMBER_HLSL_PP_PASSAGES_H

#include "base/job.h"
#include "hlsl/pp/token.h"

// From the locations of the job that recorded a passage to those of one that repeats it. Each is in
// the file, or in one of the passage's expansions, which come later.
typedef struct Shift {
    SourceLoc first_expansion;
    uint32_t in_file, in_expansions;
} Shift;

// The tokens that a job has from a passage. They are not copied.
typedef struct Repeat {
    uint32_t passage;     // a number that no other ever has
    uint32_t first;       // its position among all of the job's tokens
    uint32_t read_before; // how many of those before it the job has read for itself
    uint32_t count;       // never 0
    const Token *tokens;
    Shift shift;
} Repeat;

typedef VEC(Repeat) Repeats;

// All of a job's tokens: those that it has read, and between them those that it repeats.
typedef struct PassageOutput {
    Tokens read;
    Repeats repeats;
    uint32_t repeated_count; // of tokens
} PassageOutput;

// One job at a time may use it, and all those jobs must have one table of atoms.
typedef struct Passages {
    Arena arena;  // of the passages, which are forgotten together
    Map by_start; // from a place in a file's text, to an Ordinal in `newest`
    VEC(struct Passage *) newest;

    Arena *lasting; // of the rest
    Words visits;   // by atom: the last recording that asked for a macro of that name
    uint32_t recording_count;
} Passages;

void passages_init(Passages *passages, Arena *lasting);
// Frees the passages. More may be recorded afterwards.
void passages_forget(Passages *passages);
// Where the token at that position is, in the job that has the output.
SourceLoc passages_token_loc(const PassageOutput *output, uint32_t position);

#endif
