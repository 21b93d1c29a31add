// The walk over a function, and the control flow that structured languages share. Each merge
// becomes a variable that is declared before its construct, and is assigned by the jumps to it.
#ifndef UMBER_TEXT_CONTROL_H
#define UMBER_TEXT_CONTROL_H

#include "text/values.h"

// Makes the function the current one. Its arguments are left to be defined.
void print_begin_function(Printer *printer, const IrFunction *function);
// Prints the statements and the closing brace. The dialect is given each instruction that is no
// merge: a label after its construct's merges are declared, and a jump but `repeat` after it has
// assigned them.
void print_body(Printer *printer);
// Assigns the merges of the current `repeat`. Gives its condition, or null if it always holds.
const char *print_repeat(Printer *printer);

#endif
