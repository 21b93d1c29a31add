// Does once, after an `if`, what both of its arms end by doing:
//
//     if (c) x = pow(a, k); else x = pow(b, k);     x = pow(c ? a : b, k);
//     if (c) tile[i] = a; else tile[i] = b;         tile[i] = c ? a : b;
//
// Two instructions are twins if they are alike but for one operand. That operand is merged in place
// of their result, and may have a twin in turn.
#include "opt/rewrite.h"
#include "opt/uses.h"

enum { MAX_TWINS = 8 }; // behind one result

// One value of each arm.
typedef struct Pair {
    IrValue then, otherwise;
} Pair;

typedef struct Sinker {
    Rewriter rewriter;
    const IrModule *module;
    const IrFunction *source;
    const Outline *outline;
    const uint32_t *use_counts;
    bool *sinks; // a twin does; a label does if its arms have any
} Sinker;

// The operands in which the two differ, if those are all one pair, and can be merged.
static Pair difference_of(const Sinker *sinker, Pair twins) {
    const IrFunction *source = sinker->source;
    const IrInstruction *a = &source->code.items[twins.then];
    const IrInstruction *b = &source->code.items[twins.otherwise];
    Pair found = {0};
    if (a->op != b->op || a->type != b->type || a->imm != b->imm || a->flags != b->flags ||
        a->operand_count != b->operand_count)
        return found;
    for (uint32_t i = 0; i < a->operand_count; i++) {
        Pair pair = {ir_operands(source, a)[i], ir_operands(source, b)[i]};
        if (pair.then == pair.otherwise)
            continue;
        if (!pair.then || !pair.otherwise ||
            (found.then && (found.then != pair.then || found.otherwise != pair.otherwise)))
            return (Pair){0};
        found = pair;
    }
    const IrType *type = ir_value_type(sinker->module, source, found.then);
    bool can_merge = found.then && ir_is_lanes(type) && !type->has_layout &&
                     type == ir_value_type(sinker->module, source, found.otherwise);
    return can_merge ? found : (Pair){0};
}

// Whether the arm computes the value for one use alone.
static bool is_own_value(const Sinker *sinker, IrValue label, IrValue value) {
    return ir_is_instruction(value) && value > label && sinker->use_counts[value] == 1 &&
           ir_op_is(ir_op_of(sinker->source, value), IR_CLASSES_NUMERIC | IR_CLASS_CONVERSION);
}

static void mark_pair(Sinker *sinker, IrValue label, Pair twins) {
    sinker->sinks[label] = sinker->sinks[twins.then] = sinker->sinks[twins.otherwise] = true;
}

static void mark_twins(Sinker *sinker, IrValue label, Pair pair) {
    for (uint32_t count = 0; count < MAX_TWINS && is_own_value(sinker, label, pair.then) &&
                             is_own_value(sinker, label, pair.otherwise);
         count++) {
        // A constant is better where it is, and a wider merge takes more registers.
        Pair next = difference_of(sinker, pair);
        if (!ir_is_instruction(next.then) || !ir_is_instruction(next.otherwise) ||
            sinker->source->code.items[next.then].type->count >
                sinker->source->code.items[pair.then].type->count)
            return;
        mark_pair(sinker, label, pair);
        pair = next;
    }
}

static Pair exits_of(const Sinker *sinker, IrValue label) {
    return (Pair){sinker->outline[label].next - 1, sinker->outline[label].end - 1};
}

static Pair operands_of(const Sinker *sinker, Pair pair, uint32_t index) {
    return (Pair){ir_operand(sinker->source, pair.then, index),
                  ir_operand(sinker->source, pair.otherwise, index)};
}

static IrValue previous(const IrFunction *function, IrValue at) {
    do
        at--;
    while (function->code.items[at].op == IR_DEBUG_VALUE);
    return at;
}

// The stores to one place with which the arms end, if they do. A store's value is its last operand.
static Pair stores_of(const Sinker *sinker, IrValue label) {
    const IrFunction *source = sinker->source;
    Pair exits = exits_of(sinker, label);
    Pair stores = {previous(source, exits.then), previous(source, exits.otherwise)};
    IrOp op = ir_op_of(source, stores.then);
    if ((op != IR_STORE && op != IR_RAW_STORE && op != IR_TEXEL_STORE) ||
        !difference_of(sinker, stores).then)
        return (Pair){0};
    for (uint32_t i = 0; i + 1 < ir_op_rows[op].operand_count; i++)
        if (operands_of(sinker, stores, i).then != operands_of(sinker, stores, i).otherwise)
            return (Pair){0};
    return stores;
}

static bool leaves(const IrFunction *function, IrValue jump, IrValue label) {
    return ir_op_of(function, jump) == IR_EXIT && ir_operand(function, jump, 0) == label;
}

static void find_twins(Sinker *sinker, IrValue label) {
    Pair exits = exits_of(sinker, label);
    if (sinker->use_counts[label] != 2 || !leaves(sinker->source, exits.then, label) ||
        !leaves(sinker->source, exits.otherwise, label))
        return;
    for (uint32_t i = 1; i < sinker->source->code.items[exits.then].operand_count; i++)
        mark_twins(sinker, label, operands_of(sinker, exits, i));
    Pair stores = stores_of(sinker, label);
    if (stores.then) {
        mark_pair(sinker, label, stores);
        mark_twins(sinker, label, difference_of(sinker, stores));
    }
}

static bool is_sunk(const Sinker *sinker, Pair pair) {
    return ir_is_instruction(pair.then) && sinker->sinks[pair.then];
}

// What the arms pass to each result, and then their stores if those sink too.
static Pair tail_of(const Sinker *sinker, IrValue label, uint32_t index) {
    Pair exits = exits_of(sinker, label);
    uint32_t result_count = sinker->source->code.items[exits.then].operand_count - 1u;
    if (index < result_count)
        return operands_of(sinker, exits, index + 1);
    return index == result_count ? stores_of(sinker, label) : (Pair){0};
}

// What is merged for a tail, once its twins have gone.
static Pair root_of(const Sinker *sinker, Pair pair) {
    while (is_sunk(sinker, pair))
        pair = difference_of(sinker, pair);
    return pair;
}

static void write_exit(Sinker *sinker, IrValue at, IrValue label) {
    Rewriter *rewriter = &sinker->rewriter;
    opt_read(rewriter, at);
    rewriter->operands.count = 1;
    for (uint32_t i = 0; tail_of(sinker, label, i).then; i++) {
        Pair root = root_of(sinker, tail_of(sinker, label, i));
        IrValue value = at == exits_of(sinker, label).then ? root.then : root.otherwise;
        vec_push(rewriter->scratch, &rewriter->operands, opt_mapped(rewriter, value));
    }
    opt_write(rewriter, at, NULL);
}

static IrValue write_twins(Sinker *sinker, IrValue label, Pair pair, IrValue merge) {
    if (!is_sunk(sinker, pair))
        return merge;
    Rewriter *rewriter = &sinker->rewriter;
    IrValue value = write_twins(sinker, label, difference_of(sinker, pair), merge);
    const IrInstruction *twin = &rewriter->code[pair.then];
    IrValue *operands = opt_read(rewriter, pair.then);
    for (uint32_t i = 0; i < twin->operand_count; i++)
        if (operands_of(sinker, pair, i).then != operands_of(sinker, pair, i).otherwise)
            operands[i] = value;
    // A debugger must not stop in the arm that was not taken.
    if (sinker->module->debug.scopes.count > 0)
        rewriter->builder->loc = rewriter->code[label].loc;
    return ir_emit(rewriter->builder, twin->op, twin->type, twin->imm, operands,
                   twin->operand_count);
}

// Returns the last of the source's results, or else the end.
static IrValue write_results(Sinker *sinker, IrValue label) {
    Rewriter *rewriter = &sinker->rewriter;
    IrValue at = sinker->outline[label].end;
    Words merges = {0};
    for (uint32_t i = 0; tail_of(sinker, label, i).then; i++) {
        Pair root = root_of(sinker, tail_of(sinker, label, i));
        if (rewriter->code[at + 1 + i].op == IR_RESULT)
            opt_read(rewriter, at + 1 + i);
        const IrType *type = ir_value_type(sinker->module, sinker->source, root.then);
        vec_push(rewriter->scratch, &merges, ir_result(rewriter->builder, type));
    }
    for (uint32_t i = 0; i < merges.count; i++) {
        IrValue value = write_twins(sinker, label, tail_of(sinker, label, i), merges.items[i]);
        if (rewriter->code[at + 1].op == IR_RESULT)
            rewriter->map[++at] = value;
    }
    return at;
}

static void rewrite(Sinker *sinker, Optimiser *optimiser, IrFunction *function) {
    Rewriter *rewriter = &sinker->rewriter;
    opt_begin_rewrite(rewriter, optimiser, function);
    sinker->source = &rewriter->source;
    uint32_t count = rewriter->source.code.count;
    for (IrValue at = 1; at < count; at++)
        if (sinker->sinks[at])
            opt_touch(rewriter, at);
    for (IrValue at = 1; (at = opt_copy_untouched(rewriter, at, count)) < count; at++) {
        IrOp op = rewriter->code[at].op;
        IrValue label = sinker->outline[at].label;
        if (op != IR_IF && sinker->sinks[at]) // only a note can still ask for it
            rewriter->map[at] = ir_unknown_value(rewriter->module);
        else if (op == IR_EXIT && sinker->sinks[label])
            write_exit(sinker, at, label);
        else
            opt_copy_lightly(rewriter, at);
        if (op == IR_END && sinker->sinks[label])
            at = write_results(sinker, label);
    }
    opt_finish_rewrite(rewriter, "merging tails");
}

void opt_merge_tails(Optimiser *optimiser, IrFunction *function) {
    if (!opt_uses_op(function, IR_IF))
        return;
    Arena *scratch = &optimiser->job->scratch;
    ArenaMark mark = arena_mark(scratch);
    Sinker sinker = {.module = optimiser->module,
                     .source = function,
                     .outline = opt_outline(optimiser->job, function),
                     .use_counts = opt_count_uses(optimiser->job, function),
                     .sinks = NEW_ARRAY(scratch, bool, function->code.count)};
    bool found = false;
    for (IrValue at = 1; at < function->code.count; at++) {
        if (function->code.items[at].op != IR_IF)
            continue;
        find_twins(&sinker, at);
        found |= sinker.sinks[at];
    }
    if (found)
        rewrite(&sinker, optimiser, function);
    arena_rewind(scratch, mark);
}
