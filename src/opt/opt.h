// The optimiser.
#ifndef UMBER_OPT_OPT_H
#define UMBER_OPT_OPT_H

#include "ir/ir.h"

// Takes the module from the source form to the legal form, at the level that its options ask for.
// Returns false after a located error, such as a choice between two resources that no target can
// make. Functions that nothing reaches lose their code; unused globals stay, and writers skip them.
bool opt_module(IrModule *module);

#endif
