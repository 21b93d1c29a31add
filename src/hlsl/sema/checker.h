// The checker's entrance: from preprocessed tokens to a checked program.
#ifndef UMBER_HLSL_SEMA_CHECKER_H
#define UMBER_HLSL_SEMA_CHECKER_H

#include "hlsl/pp/token.h"
#include "target/options.h"

typedef struct Job Job;
typedef struct Parser Parser;
typedef struct Program Program;

// Returns null after an error. It marks the keywords among the tokens.
Program *hlsl_check(Job *job, const CompileOptions *options, Tokens tokens);

// The same in steps, for tokens whose keywords are marked. Between two steps, all of the checker's
// state is in its job.
Parser *checker_start(Job *job, const CompileOptions *options, Tokens tokens);
// Checks one declaration of the global scope. Returns false if there is none left.
bool checker_step(Parser *p);
Program *checker_finish(Parser *p);

// Of all that checker_start takes from the options, but for the stage.
uint64_t checker_digest_options(const CompileOptions *options);
// Goes on with other tokens, which are at the same address, and start with all that has been seen.
// Before the start, intern_builtin_words must have seen the atoms.
void checker_resume(Parser *p, const CompileOptions *options);

#endif
