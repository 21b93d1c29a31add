// Variables that outlive a call, and their first values.
#ifndef UMBER_HLSL_LOWER_GLOBALS_H
#define UMBER_HLSL_LOWER_GLOBALS_H

#include "hlsl/lower/place.h"

// globals.c

// A push constant or a shader record that is declared as a ConstantBuffer. It has no handle, so
// what is initialised with it must stand for the same place.
bool is_direct_block(const Lowering *l, const Place *place);
// Null unless the expression is the name of one.
const Place *named_direct_block(const Lowering *l, const Expr *expr);
Place block_contents(Lowering *l, Place block);
Place uniform_place(Lowering *l, const Variable *variable);
Place variable_place(Lowering *l, const Variable *variable);
void declare_static_local(Lowering *l, const Variable *variable);
// False unless vk::ext_storage_class puts the variable outside its function.
bool declare_in_storage_class(Lowering *l, const Variable *local);
void declare_globals(Lowering *l);

// start_up.c

// A bool that says whether some initialisation has run.
IrGlobal *new_flag(Lowering *l, Atom name, SourceLoc loc);
void start_as_zero(Lowering *l, IrGlobal *global, const Type *type);
// Writes `initialise_statics`, once all other code is lowered.
void finish_statics(Lowering *l);

#endif
