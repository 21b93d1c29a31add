// Functions, their calls and their arguments.
#ifndef UMBER_HLSL_LOWER_CALL_H
#define UMBER_HLSL_LOWER_CALL_H

#include "hlsl/lower/place.h"

// call_graph.c

// Refuses a function that reaches any recursion.
Callee *summarise_calls(Lowering *l, const Function *root);
// Directly or not.
bool calls_function(Lowering *l, const Function *caller, const Function *callee);
bool names_global(Lowering *l, const Function *function, const Variable *global);

// argument.c

bool is_reference(const Variable *parameter);
bool is_local_pointer(const Lowering *l, const Place *place);
// What `this` stands for.
Place lower_object(Lowering *l, const Call *call);
// Returns what the parameter stands for; `*target` is where to copy it back to, if anywhere.
Place lower_argument(Lowering *l, const Call *call, uint32_t index, Place *target);

// call.c

// HLSL leaves the order of arguments open, and dxc's DXIL takes the last first.
bool evaluates_backwards(const Lowering *l, const Call *call);
IrValue lower_call(Lowering *l, const Expr *expr);
IrFunction *declare_function(Lowering *l, const Function *function);
void queue_function(Lowering *l, const Function *function);
void lower_queued_functions(Lowering *l);
// Lowers the body here, with its parameters standing for the places, or for values copied from
// them.
IrValue call_in_place(Lowering *l, const Function *function, Place object, const Place *arguments);

#endif
