// Counts of uses, for the passes that weigh them. The IR keeps none.
#ifndef UMBER_OPT_USES_H
#define UMBER_OPT_USES_H

#include "ir/ir.h"

// For each instruction, how many operands name it, notes aside. In scratch memory.
uint32_t *opt_count_uses(Job *job, const IrFunction *function);

#endif
