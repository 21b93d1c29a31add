// Warnings for code that dxc miscompiles.
#ifndef UMBER_HLSL_LOWER_DXC_DIFFERENCES_H
#define UMBER_HLSL_LOWER_DXC_DIFFERENCES_H

#include "hlsl/lower/lowering.h"

// Says that dxc's output for this code, if it can be reached, does something else.
void warn_dxc_differs(Lowering *l, SourceLoc loc, const char *how);
// These warn if dxc would transpose a variable's first value, or would misplace a matrix that is a
// field of what `object` points to, or the row or the elements that `part` takes of one.
void check_constant_matrix(Lowering *l, const Variable *variable, IrValue value);
void check_matrix_member(Lowering *l, IrValue object, const Variable *field);
void check_matrix_part(Lowering *l, const Expr *part, const Place *matrix);

#endif
