// Computes once, before a branch, what is computed inside it and again elsewhere.
//
// The builder reuses only a value that is visible. This pass meets the others: when an instruction
// repeats one that is shut in an earlier arm, that one moves out to where both can see it. Its
// operands are there already, since both use them.
//
// Anything pure moves if every path was going to compute it: each arm of an `if` does, or the
// repeat is sure to follow. Otherwise it must be harmless, and either uniform or cheap.
// A derivative or a wave op is not pure, and never moves.
#include "opt/motion.h"

// A value holds a register from its new place to the repeat. Only for an address, or a constant
// that is loaded, is that one of the more plentiful registers that a whole wave shares.
enum { MAX_DISTANCE = 128, MAX_LOAD_DISTANCE = 1024, MAX_CONSTRUCTS_LEFT = 4 };

typedef struct Fact {
    IrValue region;    // the bracket that starts the one that it is in, once it has moved
    IrValue same;      // the earlier instruction that stands for it, or IR_NONE
    uint32_t position; // among the instructions that are not notes
    bool is_sure;      // it runs whenever that region does
    bool is_uniform;
} Fact;

typedef struct Sharer {
    const IrModule *module;
    IrFunction *function;
    const Outline *outline;
    Arena *scratch;
    Fact *facts;
    IrValue *places;
    Map latest;        // from a hash to the last instruction inside a construct that has it
    IrValue departure; // the last instruction that may skip what follows its own construct
} Sharer;

static uint64_t hash_of(const IrFunction *function, const IrInstruction *instruction) {
    const IrValue *operands = ir_operands(function, instruction);
    uint64_t factor = ir_op_effects(instruction->op) & IR_EFFECT_COMMUTES ? 1 : 0x100000001B3;
    uint64_t key = 0;
    for (uint32_t i = 0; i < instruction->operand_count; i++)
        key = key * factor + (uint64_t)operands[i] * operands[i];
    return (key * 0x100000001B3 + instruction->imm) << 8 | instruction->op;
}

static bool are_equal(const IrFunction *function, const IrInstruction *a, const IrInstruction *b) {
    if (a->op != b->op || a->type != b->type || a->imm != b->imm || a->flags != b->flags ||
        a->operand_count != b->operand_count)
        return false;
    const IrValue *x = ir_operands(function, a), *y = ir_operands(function, b);
    if ((ir_op_effects(a->op) & IR_EFFECT_COMMUTES) && x[0] == y[1] && x[1] == y[0])
        return true;
    return memcmp(x, y, a->operand_count * sizeof(IrValue)) == 0;
}

static bool is_open(const Sharer *sharer, IrValue region, IrValue at) {
    return region == IR_NONE || sharer->outline[region].next > at;
}

static IrValue label_of(const Sharer *sharer, IrValue region) {
    bool is_label = ir_op_effects(ir_op_of(sharer->function, region)) & IR_EFFECT_OPENS;
    return is_label ? region : sharer->outline[region].label;
}

// The construct that `first` must leave for `repeat` to see it, or IR_NONE if it may not.
static IrValue construct_to_leave(const Sharer *sharer, IrValue first, IrValue repeat) {
    IrValue label = first;
    for (uint32_t count = 0; !is_open(sharer, sharer->facts[label].region, repeat); count++) {
        label = label_of(sharer, sharer->facts[label].region);
        if (count == MAX_CONSTRUCTS_LEFT || ir_op_of(sharer->function, label) == IR_LOOP)
            return IR_NONE;
    }
    return label;
}

// Products of a splat hold more registers than its scalar does, and cost little to make again.
static bool is_splat(const IrFunction *function, IrValue at) {
    return ir_op_of(function, at) == IR_CONSTRUCT && function->code.items[at].operand_count > 1 &&
           ir_operand(function, at, 0) == ir_operand(function, at, 1);
}

static bool is_worth_moving(const Sharer *sharer, IrValue first, IrValue repeat, IrValue label) {
    const Fact *a = &sharer->facts[first], *b = &sharer->facts[repeat];
    IrOp op = ir_op_of(sharer->function, repeat);
    bool takes_register = !b->is_uniform || ir_op_is(op, IR_CLASSES_NUMERIC | IR_CLASS_CONVERSION);
    uint32_t distance = b->position - sharer->facts[label].position;
    if (distance > (takes_register ? MAX_DISTANCE : op == IR_LOAD ? MAX_LOAD_DISTANCE : UINT32_MAX))
        return false;
    if (!b->is_uniform && is_splat(sharer->function, repeat))
        return false;
    bool follows = b->region == sharer->facts[label].region && sharer->departure < label;
    bool is_in_each_arm = ir_op_of(sharer->function, label) == IR_IF && a->region == label &&
                          b->region == sharer->outline[label].next && a->is_sure && b->is_sure;
    // Any one case of a switch is unlikely.
    bool is_cheap =
        b->is_uniform || (!opt_is_dear(op) && ir_op_of(sharer->function, label) != IR_SWITCH);
    return follows || is_in_each_arm ||
           (is_cheap && opt_is_harmless(sharer->module, sharer->function, repeat));
}

// Returns whether the instruction now has an earlier one to stand for it.
static bool share(Sharer *sharer, IrValue at) {
    const IrInstruction *code = sharer->function->code.items;
    uint64_t key = hash_of(sharer->function, &code[at]);
    IrValue first = map_get(&sharer->latest, key);
    IrValue label = first && are_equal(sharer->function, &code[first], &code[at])
                        ? construct_to_leave(sharer, first, at)
                        : IR_NONE;
    if (!label || (label != first && !is_worth_moving(sharer, first, at, label))) {
        if (sharer->facts[at].region)
            map_put(sharer->scratch, &sharer->latest, key, at);
        return false;
    }
    if (label != first) {
        sharer->places[first] = label;
        sharer->facts[first].region = sharer->facts[label].region;
        sharer->facts[first].is_sure = sharer->facts[label].is_sure;
    }
    sharer->facts[at].same = first;
    sharer->places[at] = OPT_NOWHERE;
    return true;
}

// Replaces the operands that are shared, and returns whether all of them are uniform.
static bool update_operands(Sharer *sharer, const IrInstruction *instruction) {
    IrValue *operands = sharer->function->operands.items + instruction->first_operand;
    bool is_uniform = true;
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        if (ir_is_global(operands[i]))
            is_uniform &= ir_global(sharer->module, operands[i])->space != IR_SPACE_INPUT;
        if (!ir_is_instruction(operands[i]))
            continue;
        const Fact *operand = &sharer->facts[operands[i]];
        is_uniform &= operand->is_uniform;
        operands[i] = operand->same ? operand->same : operands[i];
    }
    return is_uniform;
}

static bool find_repeats(Sharer *sharer) {
    const IrFunction *function = sharer->function;
    IrValue region = IR_NONE;
    bool found = false;
    for (uint32_t at = 1, position = 0; at < function->code.count; at++) {
        const IrInstruction *instruction = &function->code.items[at];
        IrOp op = instruction->op;
        bool is_pure = !(ir_effects(sharer->module, function, instruction) & ~IR_EFFECT_COMMUTES);
        position += op != IR_DEBUG_VALUE;
        sharer->facts[at] = (Fact){.region = region,
                                   .position = position,
                                   .is_sure = sharer->departure < region,
                                   .is_uniform = update_operands(sharer, instruction) && is_pure};
        if (is_pure)
            found |= share(sharer, at);
        else if (op == IR_END)
            region = sharer->facts[sharer->outline[at].label].region;
        else if (opt_starts_region(op))
            region = at;
        else if (opt_departs(function, sharer->outline, at))
            sharer->departure = at;
    }
    return found;
}

void opt_share_values(Optimiser *optimiser, IrFunction *function) {
    if (!opt_uses_op(function, IR_IF))
        return;
    Arena *scratch = &optimiser->job->scratch;
    ArenaMark mark = arena_mark(scratch);
    Sharer sharer = {.module = optimiser->module,
                     .function = function,
                     .outline = opt_outline(optimiser->job, function),
                     .scratch = scratch,
                     .facts = NEW_ARRAY(scratch, Fact, function->code.count),
                     .places = NEW_ARRAY(scratch, IrValue, function->code.count)};
    if (find_repeats(&sharer))
        opt_move_code(optimiser, function, sharer.places);
    arena_rewind(scratch, mark);
    opt_check(optimiser, function, "sharing values");
}
