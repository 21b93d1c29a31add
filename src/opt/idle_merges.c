// Replaces each merge that only ever holds one value with that value.
//
// The builder sees most of these itself, but not those that depend on how a loop ends: a parameter
// that is passed round unchanged, and whatever merges it in turn. Scalarising makes one for each
// lane that a loop leaves alone. This works in place, and leaves the merges to the removal of dead
// code.
#include "opt/rewrite.h"

typedef struct Merge {
    IrValue fed;  // the one value that has reached it so far; the merge itself if several have
    IrValue same; // what stands for it, once that is decided
} Merge;

static IrValue resolve(const Merge *merges, IrValue value) {
    while (ir_is_instruction(value) && merges[value].same)
        value = merges[value].same;
    return value;
}

static void feed(Merge *merges, IrValue merge, IrValue value) {
    value = resolve(merges, value);
    if (merge && value && value != merge)
        merges[merge].fed =
            !merges[merge].fed || resolve(merges, merges[merge].fed) == value ? value : merge;
}

// An undefined value stays behind its merge, since a validator refuses to store it.
static void decide(const IrModule *module, const Outline *outline, Merge *merges, IrValue merge) {
    IrValue value = resolve(merges, merges[merge].fed), label = outline[merge].label;
    bool is_parameter = ir_is_instruction(value) && outline[value].next == label;
    bool is_visible =
        ir_is_constant(value) || value < label || (is_parameter && merge < outline[label].end);
    if (value != merge && is_visible && !ir_is_undefined(module, value))
        merges[merge].same = value;
}

// Every idle merge that the builder has left comes from one of these.
static bool has_idle_parameter(const IrFunction *function) {
    for (IrValue at = 1; at < function->code.count; at++)
        for (uint32_t i = 1;
             function->code.items[at].op == IR_REPEAT && i <= function->code.items[at].imm; i++) {
            IrValue parameter = ir_operand(function, at, 0) + i,
                    next = ir_operand(function, at, 1 + i);
            if (next == parameter || next == ir_operand(function, parameter, 0))
                return true;
        }
    return false;
}

void opt_bypass_idle_merges(Optimiser *optimiser, IrFunction *function) {
    if (!has_idle_parameter(function))
        return;
    ArenaMark mark = arena_mark(&optimiser->job->scratch);
    const Outline *outline = opt_outline(optimiser->job, function);
    const IrInstruction *code = function->code.items;
    Merge *merges = NEW_ARRAY(&optimiser->job->scratch, Merge, function->code.count);
    for (IrValue at = 1; at < function->code.count; at++) {
        IrOp op = code[at].op;
        for (uint32_t i = 1; ir_op_is(op, IR_CLASS_JUMP) && i < code[at].operand_count; i++)
            feed(merges, opt_merge_fed(function, outline, at, i), ir_operand(function, at, i));
        if (op == IR_PARAMETER)
            feed(merges, at, ir_operand(function, at, 0));
        if (ir_op_is(op, IR_CLASS_MERGE) && code[outline[at].next].op != IR_LOOP)
            decide(optimiser->module, outline, merges, at);
        for (uint32_t i = 1; op == IR_REPEAT && i <= code[at].imm; i++)
            decide(optimiser->module, outline, merges, outline[at].label + i);
    }
    for (IrValue at = 1; at < function->code.count; at++) {
        IrValue *operands = function->operands.items + code[at].first_operand;
        for (uint32_t i = 0; i < code[at].operand_count; i++) {
            IrValue value = resolve(merges, operands[i]);
            // A constant here could leave the code after the loop with no way in.
            if (code[at].op != IR_REPEAT || i != 1 || !ir_is_constant(value))
                operands[i] = value;
        }
    }
    arena_rewind(&optimiser->job->scratch, mark);
    opt_check(optimiser, function, "bypassing idle merges");
}
