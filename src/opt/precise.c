// Flags the arithmetic that a precise value depends on: through operands, merges and local memory,
// and through the conditions that choose between them.
#include "opt/rewrite.h"

typedef struct Feeders {
    const IrModule *module;
    const IrFunction *function;
    const Outline *outline;
    bool *instructions, *globals;
    bool needs_another_sweep;
} Feeders;

bool opt_has_precise(const IrModule *module) {
    bool found = module->options->ieee_strict;
    for (uint32_t i = 0; i < module->globals.count; i++)
        found |= (module->globals.items[i]->flags & IR_GLOBAL_PRECISE) != 0;
    for (uint32_t i = 0; i < module->functions.count && !found; i++)
        found = opt_has_op(module->functions.items[i], IR_PRECISE, IR_PRECISE);
    return found;
}

static bool is_marked(const Feeders *feeders, IrValue value) {
    if (ir_is_global(value))
        return feeders->globals[ir_value_index(value)];
    return ir_is_instruction(value) && feeders->instructions[value];
}

static void mark(Feeders *feeders, IrValue value) {
    if (value == IR_NONE || ir_is_constant(value) || is_marked(feeders, value))
        return;
    if (!ir_is_global(value))
        feeders->instructions[value] = true;
    else if (ir_global(feeders->module, value)->space <= IR_SPACE_WORKGROUP)
        feeders->globals[ir_value_index(value)] = true;
    // These are fed by later instructions, which this sweep may have passed.
    IrOp op = ir_op_of(feeders->function, value);
    feeders->needs_another_sweep |=
        is_marked(feeders, value) && (op <= IR_PARAMETER || op == IR_VARIABLE);
}

static void visit(Feeders *feeders, IrValue at) {
    const IrFunction *function = feeders->function;
    const IrInstruction *instruction = &function->code.items[at];
    const IrValue *operands = ir_operands(function, instruction);
    IrOp op = instruction->op;
    IrValue around = feeders->outline[at].label;
    if (opt_is_jump(op)) {
        for (uint32_t i = 1; i < instruction->operand_count; i++) {
            IrValue merge = opt_merge_fed(function, feeders->outline, at, i);
            if (is_marked(feeders, merge ? merge : operands[0]))
                mark(feeders, operands[i]);
        }
        for (; is_marked(feeders, operands[0]) && around != operands[0];
             around = feeders->outline[around].label)
            mark(feeders, around);
        return;
    }
    bool writes_marked = false;
    for (uint32_t i = 0; (op == IR_STORE || op == IR_CALL) && i < instruction->operand_count; i++) {
        IrValue root = ir_root_pointer(function, operands[i]);
        writes_marked |= is_marked(feeders, root) &&
                         ir_value_type(feeders->module, function, root)->kind == IR_TYPE_POINTER;
    }
    if (op == IR_PRECISE || writes_marked)
        feeders->instructions[at] = true;
    if (!feeders->instructions[at])
        return;
    if (op == IR_PARAMETER || op == IR_RESULT || writes_marked)
        mark(feeders, around);
    for (uint32_t i = 0; i < instruction->operand_count; i++)
        mark(feeders, operands[i]);
}

static bool is_float_arithmetic(const Feeders *feeders, IrValue at) {
    const IrInstruction *instruction = &feeders->function->code.items[at];
    IrOp op = instruction->op;
    if (op < IR_ADD || op > IR_FWIDTH || op == IR_TRANSPOSE)
        return false;
    IrValue first = ir_operand(feeders->function, at, 0);
    return ir_scalar_is_float(ir_value_type(feeders->module, feeders->function, first)->scalar);
}

void opt_mark_precise(Optimiser *optimiser, IrFunction *function) {
    const IrModule *module = optimiser->module;
    Arena *scratch = &optimiser->job->scratch;
    ArenaMark arena_state = arena_mark(scratch);
    bool is_all =
        module->options->ieee_strict || (optimiser->roles[function->id] & OPT_ROLE_PRECISE);
    Feeders feeders = {.module = module, .function = function, .needs_another_sweep = !is_all};
    feeders.outline = opt_outline(optimiser->job, function);
    feeders.instructions = NEW_ARRAY(scratch, bool, function->code.count);
    feeders.globals = NEW_ARRAY(scratch, bool, module->globals.count);
    for (uint32_t i = 0; i < module->globals.count; i++)
        feeders.globals[i] = module->globals.items[i]->flags & IR_GLOBAL_PRECISE;
    while (feeders.needs_another_sweep) {
        feeders.needs_another_sweep = false;
        for (IrValue at = function->code.count - 1; at > 0; at--)
            visit(&feeders, at);
    }

    for (IrValue at = 1; at < function->code.count; at++) {
        IrInstruction *instruction = &function->code.items[at];
        if (!is_all && !feeders.instructions[at])
            continue;
        if (instruction->op == IR_CALL)
            optimiser->roles[instruction->imm] |= OPT_ROLE_PRECISE;
        else if (is_float_arithmetic(&feeders, at))
            instruction->flags |= IR_FLAG_PRECISE;
    }
    arena_rewind(scratch, arena_state);
    opt_copy_function(optimiser, function, IR_PRECISE, "marking precise values");
}
