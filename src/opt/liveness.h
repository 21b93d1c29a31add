// What the files that remove dead code share: dead.c finds what is live and removes the rest, and
// keep_noted.c and salvage.c serve a debugger in between.
#ifndef UMBER_OPT_LIVENESS_H
#define UMBER_OPT_LIVENESS_H

#include "opt/rewrite.h"

typedef struct Liveness {
    uint32_t parts;
    IrValue link; // a label heads a list of its jumps, and a variable a list of its stores
} Liveness;

typedef struct Marker {
    Optimiser *optimiser;
    IrFunction *function;
    const Outline *outline;
    Words landmarks;
    Words composites; // that are live; only these may have an operand that is not
    Liveness *facts;
    IrValue *global_stores; // for each known global, a list of stores that are not yet live
    IrValue swept;          // the instructions from here on have been visited, last to first
    Words work;             // those of them that have gained a live part since
} Marker;

void opt_mark_live(Marker *marker, IrValue value);
// Marks what a live instruction needs.
void opt_spread_liveness(Marker *marker, IrValue at);
bool opt_is_wholly_live(const Marker *marker, IrValue at, const IrType *type);
// Whether it is an `insert` into a part that is dead, which goes.
bool opt_is_idle_insert(const Marker *marker, const IrInstruction *instruction, IrValue at);

// With -Od: marks the values of variables live too, where that adds nothing to the interface.
void opt_keep_noted_values(Marker *marker);
// Mends the notes whose values are dead, whole or in part. It renumbers the instructions.
void opt_salvage_notes(const Marker *marker);

#endif
