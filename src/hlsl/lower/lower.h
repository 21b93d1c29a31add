// Lowering's entrance: from a checked program to the IR's source form.
#ifndef UMBER_HLSL_LOWER_LOWER_H
#define UMBER_HLSL_LOWER_LOWER_H

#include "hlsl/sema/checker.h"
#include "ir/ir.h"

// Lowers what the entry points reach. `start` is the source's first token, for errors that have no
// better place. Returns null after an error.
IrModule *hlsl_lower(Job *job, const CompileOptions *options, Program *program, SourceLoc start);

#endif
