// A file's tokens, cut once and then shared, unchanged, by any number of jobs.
//
// What the lexer gives from the start of a token does not depend on what came before. So whenever
// a job's lexer stands exactly at one of these tokens, it may copy from there and not read.
#ifndef UMBER_HLSL_PP_LEXED_H
#define UMBER_HLSL_PP_LEXED_H

#include "base/job.h"
#include "hlsl/pp/token.h"

// A token's `loc` is its offset in the text, and its `text` is one of `atoms`. A TOKEN_END stands
// wherever the preprocessor is needed: at a directive, a splice, a string or the end.
typedef struct LexedFile {
    Tokens tokens;
    const Atoms *atoms;
} LexedFile;

// The result lives in `job`, which is abandoned if the text has a comment that is never closed.
// Text that earns a warning gives null, so that each job meets that warning for itself.
const LexedFile *pp_lex_file(Job *job, Str text);

#endif
