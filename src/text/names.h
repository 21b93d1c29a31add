// Identifiers. Locals and globals share one scope, so that none hides another.
#ifndef UMBER_TEXT_NAMES_H
#define UMBER_TEXT_NAMES_H

#include "text/printer.h"

// An identifier like `wanted` that is not yet in `scope`, and now is.
const char *print_name_in(Printer *printer, Map *scope, const char *wanted);
const char *print_name(Printer *printer, Atom wanted, const char *otherwise);
// Where nothing is wanted it is a temporary: v1, v2 and so on in each function.
const char *print_local_name(Printer *printer, Atom wanted);
const char *print_member(Printer *printer, const IrType *structure, uint32_t index);

#endif
