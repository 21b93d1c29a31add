// Turns an `if` whose arms only do a little arithmetic, or read constants, into selects. On its
// way, this also simplifies the composites that have lost dead lanes, and the bounds that nesting
// has put under an `if`.
#include "opt/motion.h"

enum { MAX_COST = 7, MAX_HINTED_COST = 96, TOO_COSTLY = UINT8_MAX };

// The cost, in scalar operations, of running an instruction that the source would have skipped.
static uint32_t cost_of(const Rewriter *rewriter, IrValue at) {
    const IrInstruction *instruction = &rewriter->code[at];
    IrOp op = instruction->op;
    uint32_t lanes = instruction->type->kind == IR_TYPE_VECTOR ? instruction->type->count : 1;
    if (op == IR_EXIT)
        return ir_operand(&rewriter->source, at, 0) == rewriter->outline[at].label ? 0 : TOO_COSTLY;
    if (op == IR_RESULT)
        return ir_is_lanes(instruction->type) ? lanes - 1 : TOO_COSTLY;
    if (op == IR_IF || op == IR_ELSE || op == IR_END || op == IR_DEBUG_VALUE ||
        ir_op_is(op, IR_CLASS_COMPOSITE))
        return 0;
    if (!opt_is_harmless(rewriter->module, &rewriter->source, at))
        return TOO_COSTLY;
    if (op == IR_ACCESS || op == IR_LOAD)
        return op == IR_LOAD;
    return opt_is_dear(op) ? 2 * lanes : lanes;
}

// For each label, the cost of its arms; TOO_COSTLY if it is to stay.
static uint8_t *find_costs(const Rewriter *rewriter) {
    FlowPreference flow = rewriter->module->options->flow;
    uint8_t *costs = NEW_ARRAY(rewriter->scratch, uint8_t, rewriter->source.code.count);
    costs[IR_NONE] = TOO_COSTLY;
    // Backwards, so that a construct is complete when its label is reached.
    for (IrValue at = rewriter->source.code.count - 1; at > 0; at--) {
        const IrInstruction *instruction = &rewriter->code[at];
        IrValue label = rewriter->outline[at].label;
        uint32_t cost = costs[label] == TOO_COSTLY ? 0 : cost_of(rewriter, at);
        if (instruction->op == IR_IF) {
            bool is_asked = instruction->imm == IR_HINT_FLATTEN ||
                            (instruction->imm == IR_HINT_NONE && flow == FLOW_AVOID);
            if (costs[at] > (is_asked ? MAX_HINTED_COST : MAX_COST) ||
                instruction->imm == IR_HINT_BRANCH || (!is_asked && flow == FLOW_PREFER))
                costs[at] = TOO_COSTLY;
            cost = costs[at] + 1u;
        } else if (ir_op_rows[instruction->op].effects & IR_EFFECT_OPENS) {
            costs[at] = TOO_COSTLY;
        }
        costs[label] = (uint8_t)min_u32(costs[label] + cost, TOO_COSTLY);
    }
    return costs;
}

void opt_make_selects(Optimiser *optimiser, IrFunction *function) {
    Rewriter rewriter;
    opt_begin_rewrite(&rewriter, optimiser, function);
    const Outline *outline = rewriter.outline;
    const uint8_t *costs = find_costs(&rewriter);
    SourceLoc outermost = 0; // of the ifs that are being flattened
    for (IrValue at = 1; at < rewriter.source.code.count; at++) {
        IrOp op = rewriter.code[at].op;
        IrValue label = op == IR_IF ? at : outline[at].label;
        if (costs[label] == TOO_COSTLY && ir_op_is_plain(op)) {
            bool may_be_simpler = ir_op_is(op, IR_CLASS_COMPOSITE) || op == IR_MIN || op == IR_MAX;
            (may_be_simpler ? opt_copy : opt_copy_lightly)(&rewriter, at);
            continue;
        }
        opt_read(&rewriter, at);
        if (op == IR_IF && costs[outline[at].label] == TOO_COSTLY)
            outermost = rewriter.code[at].loc;
        // An arm's code now always runs, so a debugger must not stop on its lines.
        if (costs[label] != TOO_COSTLY && rewriter.module->debug.scopes.count > 0)
            rewriter.builder->loc = outermost;
        if (costs[label] == TOO_COSTLY ||
            (ir_op_is(op, IR_CLASSES_VALUE | IR_CLASS_MEMORY) && op != IR_DEBUG_VALUE)) {
            opt_write(&rewriter, at, rewriter.code[at].type);
        } else if (op == IR_RESULT) {
            uint32_t index = at - outline[label].end;
            rewriter.map[at] = ir_select(rewriter.builder, opt_operand(&rewriter, label, 0),
                                         opt_operand(&rewriter, outline[label].next - 1, index),
                                         opt_operand(&rewriter, outline[label].end - 1, index));
        }
    }
    opt_finish_rewrite(&rewriter, "making selects");
}
