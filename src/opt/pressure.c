// Computes a value as soon as its operands are there, if that frees more registers than it takes:
//
//     a = sample; b = sample; ...; x = dot(a, b)      a = sample; b = sample; x = dot(a, b); ...
//
// A driver mostly keeps arithmetic in the order that it is given, and runs fewer waves at once if
// more values are live. A walk forwards finds how far each instruction could rise, together with
// the code just before it that feeds it, and what that would free. A walk backwards takes that code
// along. Nothing leaves its region or passes a way out of it, so the same lanes run it.
#include "opt/motion.h"

// Both count instructions. An operand that is nearer than the first goes along, and nothing rises
// by less than the second.
enum { NEAR = 16, LEAST_RISE = 8 };

// A place is the instruction before which code would stand.
typedef struct Fact {
    uint32_t position; // among the instructions that are not notes
    uint32_t depth;    // of the constructs around it
    IrValue last_use;
    IrValue used_until; // the place after its uses so far, in its own region
    IrValue ready;      // the first place at which it can be used
    IrValue earliest;   // the place to which it could rise, or IR_NONE
    int freed;          // the registers that rising would free
    bool is_uniform;    // it takes no register of a lane's own
} Fact;

typedef struct Construct {
    IrValue after;       // the place that follows its results
    IrValue outer_floor; // what `floor` was before it
} Construct;

typedef struct Lifter {
    const IrModule *module;
    const IrFunction *function;
    const Outline *outline;
    Fact *facts;
    IrValue *places;
    VEC(Construct) open;
    IrValue floor;     // above which nothing may rise from here
    IrValue departure; // the last instruction that may skip what follows its own construct
} Lifter;

static int registers_of(const IrType *type) {
    return type->scalar == IR_BOOL ? 0 : (int)opt_registers_of(type);
}

static uint32_t distance(const Lifter *lifter, IrValue from, IrValue to) {
    return lifter->facts[to].position - lifter->facts[from].position;
}

static void weigh_operand(Lifter *lifter, IrValue at, IrValue value) {
    const IrInstruction *code = lifter->function->code.items;
    const Fact *operand = &lifter->facts[value];
    Fact *fact = &lifter->facts[at];
    IrValue label = lifter->outline[at].label;
    bool dies =
        operand->last_use == at && (operand->depth == fact->depth || code[label].op == IR_IF);
    int registers = operand->is_uniform ? 0 : registers_of(code[value].type);
    if (operand->earliest && value >= lifter->floor &&
        distance(lifter, operand->ready, at) < NEAR) {
        bool has_other_uses = !dies || operand->used_until;
        fact->earliest = max_u32(fact->earliest, operand->earliest);
        fact->freed += operand->freed;
        fact->freed -=
            has_other_uses && !ir_op_is(code[value].op, IR_CLASS_COMPOSITE) ? registers : 0;
        return;
    }
    fact->earliest = max_u32(fact->earliest, operand->ready);
    if (dies && registers > 0 && operand->used_until <= at &&
        distance(lifter, operand->used_until, at) > 0) {
        fact->earliest = max_u32(fact->earliest, operand->used_until);
        fact->freed += registers;
    }
}

// Of arithmetic, and of a read of a constant buffer, which only ever goes along with that.
static void weigh(Lifter *lifter, IrValue at) {
    const IrInstruction *instruction = &lifter->function->code.items[at];
    const IrValue *operands = ir_operands(lifter->function, instruction);
    Fact *fact = &lifter->facts[at];
    bool is_read = ir_op_is(instruction->op, IR_CLASS_MEMORY);
    bool is_composite = ir_op_is(instruction->op, IR_CLASS_COMPOSITE), is_uniform = is_composite;
    fact->earliest = lifter->floor;
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        if (!ir_is_instruction(operands[i]) || (i > 0 && operands[i] == operands[i - 1]))
            continue;
        is_uniform &= lifter->facts[operands[i]].is_uniform;
        weigh_operand(lifter, at, operands[i]);
    }
    fact->is_uniform = is_read || is_uniform;
    if (fact->freed > registers_of(instruction->type) && !is_read && !is_composite &&
        distance(lifter, fact->earliest, at) >= LEAST_RISE)
        lifter->places[at] = fact->ready = fact->earliest;
}

static void follow_control(Lifter *lifter, IrValue at) {
    const IrFunction *function = lifter->function;
    const Outline *outline = &lifter->outline[at];
    IrOp op = function->code.items[at].op;
    if (ir_op_effects(op) & IR_EFFECT_OPENS)
        vec_push(&lifter->module->job->scratch, &lifter->open,
                 (Construct){opt_skip_merges(function, outline->end), lifter->floor});
    if (opt_starts_region(op)) {
        lifter->floor = opt_skip_merges(function, at);
    } else if (op == IR_END) {
        Construct closed = vec_pop(&lifter->open);
        lifter->floor = lifter->departure > outline->label ? closed.after : closed.outer_floor;
    } else if (ir_op_effects(op) & IR_EFFECT_MERGES) {
        lifter->facts[at].ready = ir_op_effects(ir_op_of(function, at - 1)) & IR_EFFECT_MERGES
                                      ? lifter->facts[at - 1].ready
                                      : opt_skip_merges(function, at);
    } else if (opt_departs(function, lifter->outline, at)) {
        lifter->departure = at;
        lifter->floor = at + 1;
    }
}

static void note_uses(Lifter *lifter, IrValue at) {
    const IrInstruction *instruction = &lifter->function->code.items[at];
    const IrValue *operands = ir_operands(lifter->function, instruction);
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        Fact *operand = &lifter->facts[ir_instruction_or_none(operands[i])];
        IrValue until = operand->depth < lifter->open.count
                            ? lifter->open.items[operand->depth].after
                            : lifter->facts[at].ready;
        operand->used_until = max_u32(operand->used_until, until);
    }
}

static void find_last_uses(Lifter *lifter) {
    const IrFunction *function = lifter->function;
    for (uint32_t at = 1, position = 0; at < function->code.count; at++) {
        const IrInstruction *instruction = &function->code.items[at];
        const IrValue *operands = ir_operands(function, instruction);
        lifter->facts[at].position = position;
        if (instruction->op == IR_DEBUG_VALUE)
            continue;
        position++;
        for (uint32_t i = 0; i < instruction->operand_count; i++)
            lifter->facts[ir_instruction_or_none(operands[i])].last_use = at;
    }
}

// Returns the last instruction that rises, or IR_NONE.
static IrValue choose_places(Lifter *lifter) {
    const IrFunction *function = lifter->function;
    IrValue last = IR_NONE;
    for (IrValue at = 1; at < function->code.count; at++) {
        IrOp op = function->code.items[at].op;
        if (op == IR_DEBUG_VALUE)
            continue;
        lifter->facts[at].ready = at + 1;
        lifter->facts[at].depth = lifter->open.count;
        if (!ir_op_is_plain(op))
            follow_control(lifter, at);
        else if (ir_op_is(op, IR_CLASSES_VALUE & ~(IR_CLASS_MARKER | IR_CLASS_LANE)) ||
                 (ir_op_is(op, IR_CLASS_MEMORY) && opt_is_harmless(lifter->module, function, at)))
            weigh(lifter, at);
        note_uses(lifter, at);
        last = lifter->places[at] ? at : last;
    }
    return last;
}

void opt_relieve_registers(Optimiser *optimiser, IrFunction *function) {
    Arena *scratch = &optimiser->job->scratch;
    ArenaMark mark = arena_mark(scratch);
    Lifter lifter = {.module = optimiser->module,
                     .function = function,
                     .outline = opt_outline(optimiser->job, function),
                     .facts = NEW_ARRAY(scratch, Fact, function->code.count),
                     .places = NEW_ARRAY(scratch, IrValue, function->code.count),
                     .floor = 1 + function->parameter_count};
    find_last_uses(&lifter);
    IrValue last = choose_places(&lifter);
    for (IrValue at = last; at > 0; at--)
        opt_take_operands_along(function, lifter.places, at);
    if (last)
        opt_move_code(optimiser, function, lifter.places);
    arena_rewind(scratch, mark);
    opt_check(optimiser, function, "relieving registers");
}
