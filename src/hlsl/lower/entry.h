// Entry points and libraries.
#ifndef UMBER_HLSL_LOWER_ENTRY_H
#define UMBER_HLSL_LOWER_ENTRY_H

#include "hlsl/lower/lowering.h"

// entry.c

// `start` is where to report that there is none.
void lower_entry_points(Lowering *l, SourceLoc start);
void lower_entry(Lowering *l, IrEntryPoint *ir, const Function *function);

// library.c and link_names.c

void lower_linked_library(Lowering *l, SourceLoc start);
// As if the function were called `name`.
Atom function_link_name(Lowering *l, const Function *function, Atom name);
Atom resource_link_name(Lowering *l, Atom name, const Type *type);

#endif
