// Gives the ray queries that are copied to one another a single variable.
//
// A copy of a query names the same query, as in dxc. Vulkan cannot load or store one, and those who
// translate DXIL must see which one a handle is. So the variables and values that exchange a query
// form a class, which becomes one variable unless it may hold two queries at once.
#include "opt/rewrite.h"

// What is known of a variable or a value of a query's type.
typedef struct Holder {
    IrValue parent;      // towards the class's representative; IR_NONE in that one
    IrValue first, last; // the stretch of code in which it holds a query
    bool starts_query;   // a query is initialised through it
    // Of a class, in its representative.
    IrValue variable;
    uint32_t starter_count;
    bool stays_apart;
} Holder;

typedef struct Merger {
    const IrFunction *function;
    const Outline *outline;
    Holder *holders; // by instruction
    Words members;   // the instructions that are holders
    Words starts;    // the instructions that may initialise a query, each followed by its holder
    Arena *scratch;
} Merger;

static bool is_holder(const IrFunction *function, IrValue value) {
    if (!ir_is_instruction(value))
        return false;
    const IrType *type = function->code.items[value].type;
    return (type->kind == IR_TYPE_POINTER ? type->element : type)->kind == IR_TYPE_RAY_QUERY;
}

static Holder *class_of(const Merger *merger, IrValue value) {
    Holder *holders = merger->holders;
    for (; holders[value].parent; value = holders[value].parent)
        if (holders[holders[value].parent].parent)
            holders[value].parent = holders[holders[value].parent].parent;
    return &holders[value];
}

static void join(Merger *merger, IrValue a, IrValue b) {
    Holder *class = class_of(merger, a), *other = class_of(merger, b);
    if (class == other)
        return;
    other->parent = (IrValue)(class - merger->holders);
    class->starter_count += other->starter_count;
    class->stays_apart |= other->stays_apart;
}

// A use in a loop that the holder is declared outside of comes again, so it covers the whole loop.
static void note_use(Merger *merger, IrValue value, IrValue at) {
    Holder *holder = &merger->holders[value];
    IrValue first = at, last = at;
    for (IrValue label = merger->outline[at].label; label > value;
         label = merger->outline[label].label) {
        if (merger->function->code.items[label].op == IR_LOOP) {
            first = label;
            last = merger->outline[label].end;
        }
    }
    holder->first = holder->first ? min_u32(holder->first, first) : first;
    holder->last = max_u32(holder->last, last);
}

static void note_operand(Merger *merger, IrValue at, uint32_t index) {
    const IrFunction *function = merger->function;
    IrOp op = function->code.items[at].op;
    IrValue operand = ir_operand(function, at, index);
    IrValue merge = opt_merge_fed(function, merger->outline, at, index);
    IrValue partner = op == IR_STORE ? ir_operand(function, at, 1 - index) : merge ? merge : at;
    Holder *class = class_of(merger, operand);
    note_use(merger, operand, at);
    if (op == IR_QUERY_INITIALISE || op == IR_CALL) {
        class->starter_count += !merger->holders[operand].starts_query;
        class->stays_apart |= ir_op_of(function, operand) != IR_VARIABLE;
        merger->holders[operand].starts_query = true;
        vec_push(merger->scratch, &merger->starts, at);
        vec_push(merger->scratch, &merger->starts, operand);
    } else if (is_holder(function, partner)) {
        join(merger, operand, partner);
    } else if (!ir_op_is(op, IR_CLASS_QUERY)) {
        class->stays_apart |= !ir_is_constant(partner);
    }
}

static void classify(Merger *merger, IrValue at) {
    const IrFunction *function = merger->function;
    const IrInstruction *instruction = &function->code.items[at];
    IrOp op = instruction->op;
    if (is_holder(function, at)) {
        vec_push(merger->scratch, &merger->members, at);
        if (op != IR_VARIABLE)
            note_use(merger, at, at);
        bool is_local = op == IR_VARIABLE || op == IR_PARAMETER || op == IR_RESULT ||
                        (op == IR_LOAD && !ir_is_global(ir_operand(function, at, 0)));
        class_of(merger, at)->stays_apart |= !is_local;
    }
    for (uint32_t i = 0; i < instruction->operand_count && op != IR_DEBUG_VALUE; i++)
        if (is_holder(function, ir_operand(function, at, i)))
            note_operand(merger, at, i);
}

// Queries that start in different variables can share one only if each is over before the next.
static void find_overlaps(Merger *merger) {
    for (uint32_t i = 0; i < merger->starts.count; i += 2) {
        IrValue at = merger->starts.items[i], starter = merger->starts.items[i + 1];
        Holder *class = class_of(merger, starter);
        for (uint32_t j = 0; class->starter_count > 1 && j < merger->members.count; j++) {
            IrValue other = merger->members.items[j];
            class->stays_apart |= other != starter && merger->holders[other].first < at &&
                                  at < merger->holders[other].last &&
                                  class_of(merger, other) == class;
        }
    }
}

static void rewrite(Merger *merger, Optimiser *optimiser, IrFunction *function) {
    Rewriter rewriter;
    opt_begin_rewrite(&rewriter, optimiser, function);
    const IrFunction *source = &rewriter.source;
    for (uint32_t i = 0; i < merger->members.count; i++) {
        const IrInstruction *member = &rewriter.code[merger->members.items[i]];
        Holder *class = class_of(merger, merger->members.items[i]);
        rewriter.builder->loc = member->loc;
        if (member->op == IR_VARIABLE && !class->stays_apart && !class->variable)
            class->variable = ir_variable(rewriter.builder, member->type->element, member->imm);
    }
    for (IrValue at = 1; at < source->code.count; at++) {
        IrOp op = rewriter.code[at].op;
        IrValue holder = op == IR_LOAD || op == IR_STORE ? ir_operand(source, at, 0) : at;
        IrValue variable = is_holder(source, holder) ? class_of(merger, holder)->variable : IR_NONE;
        if (!variable || op == IR_PARAMETER || op == IR_RESULT)
            opt_copy(&rewriter, at);
        else if (op == IR_VARIABLE)
            rewriter.map[at] = variable;
        else if (op == IR_LOAD)
            rewriter.map[at] = ir_undefined(rewriter.module, rewriter.code[at].type);
    }
    opt_finish_rewrite(&rewriter, "merging ray queries");
    opt_remove_dead_code(optimiser, function);
}

void opt_merge_queries(Optimiser *optimiser, IrFunction *function) {
    bool copies = false;
    for (IrValue at = 1; at < function->code.count && !copies; at++)
        copies = function->code.items[at].op == IR_LOAD && is_holder(function, at);
    if (!copies)
        return;
    opt_remove_dead_code(optimiser, function);
    Arena *scratch = &optimiser->job->scratch;
    ArenaMark mark = arena_mark(scratch);
    Merger merger = {.function = function, .scratch = scratch};
    merger.outline = opt_outline(optimiser->job, function);
    merger.holders = NEW_ARRAY(scratch, Holder, function->code.count);
    for (IrValue at = 1; at < function->code.count; at++)
        classify(&merger, at);
    find_overlaps(&merger);
    rewrite(&merger, optimiser, function);
    arena_rewind(scratch, mark);
}
