// Follows each NonUniformResourceIndex forwards, through arithmetic, merges and local memory, to
// the resources that it picks, and flags the accesses to them.
#include "opt/rewrite.h"
#include "opt/spread.h"

// The local that a store writes, if it writes one.
static IrValue stored_local(const IrFunction *function, IrValue store) {
    IrValue root = ir_root_pointer(function, ir_operand(function, store, 0));
    return ir_op_of(function, root) == IR_VARIABLE ? root : IR_NONE;
}

// Says of each instruction whether it is computed from a marker.
static const bool *find_varying(Job *job, const IrFunction *function) {
    const Outline *outline = opt_outline(job, function);
    Spread spread = spread_start(&job->scratch, function->code.count);
    for (IrValue at = 1; at < function->code.count; at++) {
        const IrInstruction *instruction = &function->code.items[at];
        const IrValue *operands = ir_operands(function, instruction);
        IrOp op = instruction->op;
        bool computes = op == IR_PARAMETER || (op >= IR_CONSTRUCT && op < IR_DERIVATIVE_X) ||
                        (op == IR_ACCESS && instruction->type->space == IR_SPACE_FUNCTION) ||
                        op == IR_LOAD;
        if (op == IR_NON_UNIFORM)
            spread_mark(&spread, at);
        for (uint32_t i = 0; i < instruction->operand_count; i++) {
            if (!ir_is_instruction(operands[i]))
                continue;
            IrValue receiver = computes         ? at
                               : op == IR_STORE ? stored_local(function, at)
                                                : opt_merge_fed(function, outline, at, i);
            spread_link(&spread, operands[i], receiver);
        }
    }
    while (spread_next(&spread))
        continue;
    return spread.is_marked;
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
    flag_accesses(function, find_varying(optimiser->job, function));
    arena_rewind(scratch, mark);
    opt_copy_function(optimiser, function, IR_NON_UNIFORM, "marking non-uniform accesses");
    opt_remove_dead_code(optimiser, function);
}
