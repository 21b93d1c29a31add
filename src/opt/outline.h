// The shape of a function's control flow, and what else a pass asks before it starts.
#ifndef UMBER_OPT_OUTLINE_H
#define UMBER_OPT_OUTLINE_H

#include "ir/ir.h"

// Whether the op opens a construct or divides one.
static inline bool opt_starts_region(IrOp op) {
    return (ir_op_effects(op) & (IR_EFFECT_OPENS | IR_EFFECT_DIVIDES)) != 0;
}

// Where an instruction stands among the brackets.
typedef struct Outline {
    // The innermost construct around it. A divider, an end or a result has its own construct's.
    IrValue label;
    // A label or divider: the divider or end that closes its region. A merge: the bracket it
    // follows.
    IrValue next;
    IrValue end; // of a label
} Outline;

// One for each instruction. They hold until the function is renumbered.
const Outline *opt_outline(Job *job, const IrFunction *function);
// The instructions that do more than to compute or load, in order; likewise. They are about a
// quarter of all, so a search for control flow, variables or writes reads these.
Words opt_landmarks(Job *job, const IrFunction *function);
// In scratch memory, an item for each instruction. Only those of labels, and the first, are zeroed.
#define NEW_BY_LABEL(job, function, Type) ((Type *)opt_new_by_label(job, function, sizeof(Type)))
void *opt_new_by_label(Job *job, const IrFunction *function, size_t item_size);
// The merge that operand `index` of a terminator feeds, or IR_NONE.
IrValue opt_merge_fed(const IrFunction *function, const Outline *outline, IrValue jump,
                      uint32_t index);
// The first instruction after a bracket that is not one of its merges.
IrValue opt_skip_merges(const IrFunction *function, IrValue bracket);
bool opt_uses_op(const IrFunction *function, IrOp op);
bool opt_uses_class(const IrFunction *function, uint32_t classes);

#endif
