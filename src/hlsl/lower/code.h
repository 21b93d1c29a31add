// The bodies of functions: expressions, statements, and their scopes.
#ifndef UMBER_HLSL_LOWER_CODE_H
#define UMBER_HLSL_LOWER_CODE_H

#include "hlsl/lower/place.h"

// expression.c

IrValue lower_expr(Lowering *l, const Expr *expr);
Place lower_place(Lowering *l, const Expr *expr);
// A resource that is about to be used, and not passed on.
IrValue lower_handle(Lowering *l, const Expr *expr);
void lower_effects(Lowering *l, const Expr *expr);
IrValue apply_operator(Lowering *l, IrOp op, const Type *result, IrValue left, IrValue right);

// statement.c

void lower_body(Lowering *l, const Function *function);
void bind_place(Lowering *l, const Variable *variable, Place place);
// Binds a local variable or a parameter to its first value.
void bind_variable(Lowering *l, const Variable *variable, IrValue value);

// loop_bound.c

// How `[unroll(N)]` ends a loop, for Direct3D.
typedef struct LoopBound {
    uint32_t most;    // iterations; 0 if it does not
    const Stmt *test; // in a loop with no condition, the `if (...) break;` that stands for one
} LoopBound;

LoopBound loop_bound(const Lowering *l, const Stmt *loop);

// debug.c

// Where a body that is about to be lowered in place is called from.
SourceLoc call_location(Lowering *l);
// `function` is null for a block.
void open_scope(Lowering *l, const Function *function, SourceLoc start, SourceLoc end);
void close_scope(Lowering *l);
// Says what a variable holds, or where it is. Promotion then follows its stores.
void note_variable(Lowering *l, const Variable *variable);
void note_parameters(Lowering *l);
// After a call, whose parameter has stood for the same memory.
void note_passed_back(Lowering *l, const Expr *argument);
// For a statement that may leave no instruction.
void note_stop(Lowering *l);

#endif
