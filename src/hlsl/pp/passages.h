// What the preprocessor has made of files for earlier jobs, so that it need not read them again.
#ifndef UMBER_HLSL_PP_PASSAGES_H
#define UMBER_HLSL_PP_PASSAGES_H

#include "base/job.h"
#include "hlsl/pp/token.h"

// One job at a time may use it, and all those jobs must have one table of atoms.
typedef struct Passages {
    Arena arena;  // of the passages, which are forgotten together
    Map by_start; // from a place in a file's text, to an Ordinal in `newest`
    VEC(struct Passage *) newest;

    Arena *lasting; // of the rest
    Tokens output;  // each job's tokens replace the last one's
    Words visits;   // by atom: the last recording that asked for a macro of that name
    uint32_t recording_count;
} Passages;

void passages_init(Passages *passages, Arena *lasting);
// Frees the passages. More may be recorded afterwards.
void passages_forget(Passages *passages);

#endif
