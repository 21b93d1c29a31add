// The HLSL front end's one entrance: from preprocessed tokens to the IR's source form.
#ifndef UMBER_HLSL_LOWER_LOWER_H
#define UMBER_HLSL_LOWER_LOWER_H

#include "hlsl/pp/token.h"
#include "hlsl/sema/checked.h"
#include "ir/ir.h"

// Parses and checks the tokens, gives their memory back to the job's arena, and lowers what the
// entry points reach. Returns null after an error. `checked` may be null; it only saves time.
IrModule *hlsl_to_ir(Job *job, const CompileOptions *options, Tokens tokens,
                     CheckedDefinitions *checked);

#endif
