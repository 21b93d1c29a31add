// Follows each NonUniformResourceIndex forwards, through arithmetic, merges and local memory, to
// the resources that it picks, and flags the accesses to them.
#include "opt/rewrite.h"

// Marks what is computed from a marker. Returns whether an earlier instruction was marked.
static bool spread(const IrFunction *function, const Outline *outline, bool *varies) {
    bool went_back = false;
    for (IrValue at = 1; at < function->code.count; at++) {
        const IrInstruction *instruction = &function->code.items[at];
        IrOp op = instruction->op;
        bool computes = op == IR_PARAMETER || (op >= IR_CONSTRUCT && op < IR_DERIVATIVE_X) ||
                        (op == IR_ACCESS && instruction->type->space == IR_SPACE_FUNCTION) ||
                        op == IR_LOAD;
        varies[at] |= op == IR_NON_UNIFORM;
        for (uint32_t i = 0; i < instruction->operand_count; i++) {
            IrValue operand = ir_operand(function, at, i);
            if (!ir_is_instruction(operand) || !varies[operand])
                continue;
            IrValue receiver = computes ? at : opt_merge_fed(function, outline, at, i);
            if (op == IR_STORE) {
                receiver = ir_root_pointer(function, ir_operand(function, at, 0));
                receiver = ir_op_of(function, receiver) == IR_VARIABLE ? receiver : IR_NONE;
            }
            went_back |= receiver && receiver < at && !varies[receiver];
            varies[receiver] = true;
        }
    }
    return went_back;
}

static bool goes_through_handle(IrOp op) {
    return (op >= IR_ACCESS && op <= IR_COMPARE_EXCHANGE) ||
           (op >= IR_CONTENTS && op <= IR_COUNTER_ADD) || op == IR_TEXEL_POINTER;
}

static void flag_accesses(IrFunction *function, const bool *varies) {
    IrInstruction *code = function->code.items;
    for (IrValue at = 1; at < function->code.count; at++) {
        if (!goes_through_handle(code[at].op))
            continue;
        const IrValue *operands = ir_operands(function, &code[at]);
        IrValue base = operands[0];
        if (ir_op_of(function, base) == IR_NON_UNIFORM)
            base = ir_operand(function, base, 0);
        bool is_picked = code[at].op == IR_ACCESS && code[at].type->space == IR_SPACE_HANDLE &&
                         ir_is_instruction(operands[1]) && varies[operands[1]];
        if (is_picked || (ir_is_instruction(base) && (code[base].flags & IR_FLAG_NON_UNIFORM)))
            code[at].flags |= IR_FLAG_NON_UNIFORM;
    }
}

void opt_mark_non_uniform(Optimiser *optimiser, IrFunction *function) {
    if (!opt_has_op(function, IR_NON_UNIFORM, IR_NON_UNIFORM))
        return;
    Arena *scratch = &optimiser->job->scratch;
    ArenaMark mark = arena_mark(scratch);
    const Outline *outline = opt_outline(optimiser->job, function);
    bool *varies = NEW_ARRAY(scratch, bool, function->code.count);
    while (spread(function, outline, varies))
        continue;
    flag_accesses(function, varies);
    arena_rewind(scratch, mark);
    opt_copy_function(optimiser, function, IR_NON_UNIFORM, "marking non-uniform accesses");
    opt_remove_dead_code(optimiser, function);
}
