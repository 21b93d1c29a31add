// Flags the arithmetic that a precise value depends on: through operands, merges and local memory,
// and through the conditions that choose between them.
#include "opt/rewrite.h"
#include "opt/spread.h"

typedef struct Feeders {
    const IrModule *module;
    const IrFunction *function;
    const Outline *outline;
    Spread spread; // over the instructions, and then the globals
} Feeders;

bool opt_has_precise(const IrModule *module) {
    bool found = module->options->ieee_strict;
    for (uint32_t i = 0; i < module->functions.count && !found; i++)
        found = opt_uses_op(module->functions.items[i], IR_PRECISE);
    return found;
}

// 0 for what cannot be precise.
static uint32_t node_of(const Feeders *feeders, IrValue value) {
    if (!ir_is_global(value))
        return ir_is_instruction(value) ? value : 0;
    bool may_be_precise =
        ir_space_has(ir_global(feeders->module, value)->space, IR_SPACE_IS_INTERNAL);
    return may_be_precise ? feeders->function->code.count + ir_value_index(value) : 0;
}

// Links merges to the values that jumps give them, and memory to what writes it.
static void link_feeders(Feeders *feeders, IrValue at) {
    const IrFunction *function = feeders->function;
    const IrInstruction *instruction = &function->code.items[at];
    const IrValue *operands = ir_operands(function, instruction);
    if (ir_op_is(instruction->op, IR_CLASS_JUMP)) {
        spread_link(&feeders->spread, operands[0], at);
        for (uint32_t i = 1; i < instruction->operand_count; i++) {
            IrValue merge = opt_merge_fed(function, feeders->outline, at, i);
            spread_link(&feeders->spread, merge ? merge : operands[0],
                        node_of(feeders, operands[i]));
        }
    } else if (instruction->op == IR_STORE || instruction->op == IR_CALL) {
        for (uint32_t i = 0; i < instruction->operand_count; i++) {
            IrValue root = ir_root_pointer(function, operands[i]);
            uint32_t node = node_of(feeders, root);
            if (!node || ir_value_type(feeders->module, function, root)->kind != IR_TYPE_POINTER)
                continue;
            spread_link(&feeders->spread, node, at);
            spread_link(&feeders->spread, node, feeders->outline[at].label);
        }
    }
}

// Marks an instruction's operands, and the constructs that decide its value or that it leaves.
static void mark_feeders(Feeders *feeders, IrValue at) {
    const IrInstruction *instruction = &feeders->function->code.items[at];
    const IrValue *operands = ir_operands(feeders->function, instruction);
    IrValue around = feeders->outline[at].label;
    if (ir_op_is(instruction->op, IR_CLASS_JUMP)) {
        for (; around != operands[0]; around = feeders->outline[around].label)
            spread_mark(&feeders->spread, around);
        return;
    }
    if (instruction->op == IR_PARAMETER || instruction->op == IR_RESULT)
        spread_mark(&feeders->spread, around);
    for (uint32_t i = 0; i < instruction->operand_count; i++)
        spread_mark(&feeders->spread, node_of(feeders, operands[i]));
}

static void find_feeders(Feeders *feeders, Job *job) {
    uint32_t code_count = feeders->function->code.count;
    feeders->outline = opt_outline(job, feeders->function);
    feeders->spread = spread_start(&job->scratch, code_count + feeders->module->globals.count);
    for (IrValue at = 1; at < code_count; at++) {
        if (ir_op_of(feeders->function, at) == IR_PRECISE)
            spread_mark(&feeders->spread, at);
        link_feeders(feeders, at);
    }
    for (uint32_t node; (node = spread_next(&feeders->spread)) != 0;)
        if (node < code_count)
            mark_feeders(feeders, node);
}

static bool is_float_arithmetic(const Feeders *feeders, IrValue at) {
    const IrInstruction *instruction = &feeders->function->code.items[at];
    IrOp op = instruction->op;
    if (!ir_op_is(op, IR_CLASSES_NUMERIC | IR_CLASS_DERIVATIVE) || op == IR_TRANSPOSE)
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
    Feeders feeders = {.module = module, .function = function};
    if (!is_all)
        find_feeders(&feeders, optimiser->job);

    for (IrValue at = 1; at < function->code.count; at++) {
        IrInstruction *instruction = &function->code.items[at];
        if (!is_all && !feeders.spread.is_marked[at])
            continue;
        if (instruction->op == IR_CALL)
            optimiser->roles[instruction->imm] |= OPT_ROLE_PRECISE;
        else if (is_float_arithmetic(&feeders, at))
            instruction->flags |= IR_FLAG_PRECISE;
    }
    arena_rewind(scratch, arena_state);
    opt_copy_function(optimiser, function, IR_PRECISE, "marking precise values");
}
