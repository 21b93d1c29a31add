// Finds the values that stay one constant all round a loop, such as a flag that is only ever set to
// what it starts as, or the counter of a loop that never runs.
//
// The builder cannot, as it meets a loop's parameter before what feeds it. This is Wegman and
// Zadeck's propagation: a merge is taken to be constant until code that can be reached brings it
// another value, and a loop is read again for as long as one of its parameters changes.
#include "ir/fold.h"
#include "opt/rewrite.h"

// What is known of a value is a constant, this, or IR_NONE while nothing has reached it.
#define VARIES UINT32_MAX

// The search is given up once it has read a loop this many times over.
enum { MAX_READINGS = 16, MAX_OPERANDS = 3 };

typedef struct Search {
    IrModule *module;
    const IrFunction *function;
    const Outline *outline;
    IrValue outermost; // the loop that is being read, outside which all varies
    IrValue *known;
    bool *is_jumped_to; // of a divider or an end
    bool is_reachable;
} Search;

static IrValue known_of(const Search *search, IrValue value) {
    if (ir_is_instruction(value))
        return value > search->outermost ? search->known[value] : VARIES;
    if (value == IR_NONE)
        return IR_NONE;
    // dxc's SPIR-V does not take it for a constant, and keeps the resources that this would drop.
    if (ir_is_undefined(search->module, value))
        return search->module->options->target->optimiser.simplifies_deeply ? IR_NONE : VARIES;
    return ir_is_constant(value) ? value : VARIES;
}

static IrValue meet(IrValue a, IrValue b) {
    return a == IR_NONE || a == b ? b : b == IR_NONE ? a : VARIES;
}

static bool known_bits(const Search *search, IrValue at, uint32_t index, uint64_t *bits) {
    IrValue known = known_of(search, ir_operand(search->function, at, index));
    return known != VARIES && ir_scalar_constant(search->module, known, bits);
}

static IrValue evaluate(const Search *search, IrValue at) {
    const IrInstruction *instruction = &search->function->code.items[at];
    const IrValue *operands = ir_operands(search->function, instruction);
    IrOp op = instruction->op;
    uint64_t bits[MAX_OPERANDS] = {0}, result = 0;
    if (op == IR_SELECT && known_bits(search, at, 0, &result))
        return known_of(search, operands[result ? 1 : 2]);
    if (op == IR_SELECT)
        return meet(known_of(search, operands[1]), known_of(search, operands[2]));
    if (!ir_op_is(op, IR_CLASS_CONVERSION | IR_CLASS_ARITHMETIC | IR_CLASS_BIT_FIELD |
                          IR_CLASS_COMPARISON) ||
        instruction->type->kind != IR_TYPE_SCALAR || instruction->operand_count > MAX_OPERANDS)
        return VARIES;

    IrScalar scalar = ir_value_type(search->module, search->function, operands[0])->scalar;
    bool is_known = true;
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        if (!known_bits(search, at, i, &bits[i]))
            is_known = false;
        else if ((op == IR_AND && bits[i] == 0) ||
                 (op == IR_OR && bits[i] == ir_scalar_mask(scalar)))
            return known_of(search, operands[i]);
    }
    if (is_known && op == IR_CONVERT)
        result = ir_convert_scalar(scalar, instruction->type->scalar, bits[0]);
    else if (!is_known || !ir_fold_scalar(op, scalar, bits, &result))
        return VARIES;
    return ir_constant_bits(search->module, instruction->type, result);
}

static bool may_be(const Search *search, IrValue at, uint32_t index, bool truth) {
    uint64_t bits = 0;
    return !known_bits(search, at, index, &bits) || (bits != 0) == truth;
}

// Gives operands `first` to `end` of a jump to their merges, and says whether that changed any.
static bool feed(Search *search, IrValue jump, uint32_t first, uint32_t end) {
    bool changes = false;
    for (uint32_t i = first; i < end; i++) {
        IrValue *known = &search->known[opt_merge_fed(search->function, search->outline, jump, i)];
        IrValue met = meet(*known, known_of(search, ir_operand(search->function, jump, i)));
        changes |= met != *known;
        *known = met;
    }
    return changes;
}

// Returns the next instruction to read.
static IrValue follow_jump(Search *search, IrValue at) {
    const IrInstruction *jump = &search->function->code.items[at];
    IrValue label = ir_operand(search->function, at, 0);
    const Outline *target = &search->outline[label];
    uint32_t first = 1;
    if (jump->op == IR_REPEAT) {
        first = 2 + jump->imm;
        if (may_be(search, at, 1, true) && feed(search, at, 2, first))
            return label;
    }
    if (jump->op != IR_REPEAT || may_be(search, at, 1, false)) {
        feed(search, at, first, jump->operand_count);
        if (jump->op != IR_FALLTHROUGH)
            search->is_jumped_to[jump->op == IR_CONTINUE ? target->next : target->end] = true;
    }
    search->is_reachable = false;
    return at + 1;
}

static void enter_construct(Search *search, IrValue label) {
    const IrInstruction *code = search->function->code.items;
    if (code[label].op == IR_IF) {
        search->is_jumped_to[search->outline[label].next] |= may_be(search, label, 0, false);
        search->is_reachable = may_be(search, label, 0, true);
    }
    for (IrValue at = label + 1; code[label].op == IR_SWITCH && code[at].op == IR_CASE;
         at = search->outline[at].next)
        search->is_jumped_to[at] = true;
}

static IrValue read_next(Search *search, IrValue at) {
    IrOp op = search->function->code.items[at].op;
    uint32_t effects = ir_op_rows[op].effects;
    if (effects & (IR_EFFECT_DIVIDES | IR_EFFECT_CLOSES))
        search->is_reachable = search->is_jumped_to[at];
    else if (!search->is_reachable || op == IR_RESULT)
        return at + 1;
    else if (ir_op_is(op, IR_CLASS_JUMP))
        return follow_jump(search, at);
    else if (effects & IR_EFFECT_OPENS)
        enter_construct(search, at);
    else if (op == IR_PARAMETER)
        search->known[at] =
            meet(search->known[at], known_of(search, ir_operand(search->function, at, 0)));
    else
        search->known[at] = evaluate(search, at);
    return at + 1;
}

static bool is_constant_parameter(const Search *search, const IrInstruction *code, IrValue at) {
    return code[at].op == IR_PARAMETER && search->known[at] != IR_NONE &&
           search->known[at] != VARIES;
}

// Reads an outermost loop, and says whether it has a constant.
static bool search_loop(Search *search, IrValue loop) {
    IrValue end = search->outline[loop].end;
    uint64_t steps = (uint64_t)(end - loop) * MAX_READINGS;
    search->outermost = loop;
    search->is_reachable = true;
    for (IrValue at = loop; at < end; at = read_next(search, at)) {
        if (steps-- == 0) {
            memset(search->known + loop, 0, (end - loop) * sizeof *search->known);
            return false;
        }
    }
    for (IrValue at = loop; at < end; at++)
        if (is_constant_parameter(search, search->function->code.items, at))
            return true;
    return false;
}

static bool find_constants(Search *search) {
    Words landmarks = opt_landmarks(search->module->job, search->function);
    bool found = false;
    for (uint32_t i = 0; i < landmarks.count; i++) {
        IrValue at = landmarks.items[i];
        if (ir_op_of(search->function, at) == IR_LOOP &&
            at > search->outline[search->outermost].end)
            found |= search_loop(search, at);
    }
    return found;
}

bool opt_find_loop_constants(Optimiser *optimiser, IrFunction *function) {
    if (!opt_uses_op(function, IR_LOOP))
        return false;
    Arena *scratch = &optimiser->job->scratch;
    ArenaMark mark = arena_mark(scratch);
    Search search = {.module = optimiser->module, .function = function};
    search.outline = opt_outline(optimiser->job, function);
    search.known = NEW_ARRAY(scratch, IrValue, function->code.count);
    search.is_jumped_to = NEW_ARRAY(scratch, bool, function->code.count);
    bool found = find_constants(&search);
    if (found) {
        Rewriter rewriter;
        opt_begin_rewrite(&rewriter, optimiser, function);
        for (IrValue at = 1; at < rewriter.source.code.count; at++) {
            opt_copy(&rewriter, at);
            if (is_constant_parameter(&search, rewriter.code, at))
                rewriter.map[at] = search.known[at];
        }
        opt_finish_rewrite(&rewriter, "finding a loop's constants");
    }
    arena_rewind(scratch, mark);
    return found;
}
