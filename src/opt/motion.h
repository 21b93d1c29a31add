// What the passes that move code share.
#ifndef UMBER_OPT_MOTION_H
#define UMBER_OPT_MOTION_H

#include "opt/rewrite.h"

// Whether the instruction may run wherever its operands are visible, though the source would not
// have reached it: it cannot fault, and depends on nothing else. A member of a constant buffer is
// such, since whoever opened the buffer was going to read it.
bool opt_is_harmless(const IrModule *module, const IrFunction *function, IrValue at);

// Whether arithmetic takes more than one quick instruction for each lane.
static inline bool opt_is_dear(IrOp op) {
    return op == IR_DIVIDE || op == IR_REMAINDER ||
           ir_op_is(op, IR_CLASS_MATHS | IR_CLASS_GEOMETRY | IR_CLASS_MATRIX);
}

// As a place: the instruction goes, and nothing may use it.
#define OPT_NOWHERE UINT32_MAX

// Moves each instruction that has a place, which is an earlier label, to just before that label.
// Those that go to one place keep their order.
void opt_move_code(Optimiser *optimiser, IrFunction *function, const IrValue *places);

#endif
