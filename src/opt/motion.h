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

// Whether the instruction may skip what follows its own construct: a jump further out, a return, a
// discard, a call and the like.
bool opt_departs(const IrFunction *function, const Outline *outline, IrValue at);

static inline uint32_t opt_registers_of(const IrType *type) {
    if (type->kind == IR_TYPE_MATRIX)
        return type->count * type->element->count;
    return ir_is_lanes(type) ? type->count : 0;
}

// As a place: the instruction goes, and nothing may use it.
#define OPT_NOWHERE UINT32_MAX

// If the instruction has a place, gives that to its operands too, unless they will be before it.
static inline void opt_take_operands_along(const IrFunction *function, IrValue *places,
                                           IrValue at) {
    for (uint32_t i = 0; places[at] && i < function->code.items[at].operand_count; i++) {
        IrValue operand = ir_instruction_or_none(ir_operand(function, at, i));
        if (operand >= places[at])
            places[operand] = min_u32(places[operand] ? places[operand] : at, places[at]);
    }
}

// Moves each instruction that has a place, which is an earlier instruction, to just before where
// that one was. Those that go to one place keep their order.
void opt_move_code(Optimiser *optimiser, IrFunction *function, const IrValue *places);

#endif
