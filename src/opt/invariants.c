// Hoists what does not change in a loop out of it, where that saves enough for the registers that
// then hold it all round the loop.
//
// A walk forwards finds how far each instruction could go, and what it and the code that only feeds
// it would save. A walk backwards picks among them, and each that goes takes its operands along.
// Arithmetic may leave any arm. What reads memory may fault, and moves only if it was sure to run,
// or reads a fixed place in a constant buffer that has been read already.
#include "opt/loop_tests.h"
#include "opt/motion.h"
#include "opt/uses.h"

// Savings and registers are shared among a value's users, so they are counted in fractions.
enum { ONE = 64 };
// A register must save a cycle in each round, and one for each so many that the loop has, since it
// is long loops that run short of registers. No loop takes more than a few.
enum { WORK_PER_SAVING = 150, MAX_REGISTERS = 8 };
// A loop of so few rounds repays just one register.
enum { FEW_ROUNDS = 4 };

typedef struct Invariant {
    IrValue limit;          // the outermost loop that it could leave, or IR_NONE
    uint32_t work_before;   // of a bracket: the cycles of all the loops' code before it
    uint32_t saving, freed; // cycles in each round, and the registers of operands from outside
    IrValue read;           // of a constant buffer: an instruction that reads it,
    IrValue read_until;     // and the end of that one's region
    uint32_t bytes_bound;   // of a constant buffer, once it is needed
    uint32_t spare;         // of a loop: the registers that hoisting may still take
} Invariant;

typedef struct Region {
    IrValue end;
    IrValue loop; // the innermost that runs it again and again
    IrValue sure; // the outermost loop that always comes this far in its first round, or IR_NONE
} Region;

typedef struct Hoister {
    const IrModule *module;
    IrFunction *function;
    const Outline *outline;
    const uint32_t *uses;
    Invariant *facts;
    IrValue *places; // the loop that each instruction is to stand before, or IR_NONE
    Region *regions; // the current one of each construct, by its label
} Hoister;

// Roughly, in cycles.
static uint32_t cost_of(const Hoister *hoister, const IrInstruction *instruction) {
    enum { SLOW = 4, FETCH = 8 };
    IrOp op = instruction->op;
    uint32_t lanes = opt_registers_of(instruction->type);
    if (ir_op_is(op, IR_CLASS_COMPOSITE) || op == IR_BITCAST || op == IR_NEGATE || op == IR_ABS ||
        lanes == 0)
        return 0;
    if (op == IR_ROW_LOAD || op == IR_LOAD)
        return 1;
    if (!ir_op_is(op, IR_CLASSES_VALUE))
        return FETCH;
    if (!ir_op_is(op, IR_CLASS_GEOMETRY))
        return opt_is_dear(op) ? SLOW * lanes : lanes;
    IrValue vector = ir_operands(hoister->function, instruction)[0];
    lanes = ir_value_type(hoister->module, hoister->function, vector)->count;
    return op == IR_DOT ? lanes : 2 * lanes + SLOW;
}

// Where the value could stand at the earliest.
static IrValue earliest(const Hoister *hoister, IrValue value) {
    if (!ir_is_instruction(value))
        return IR_NONE;
    return hoister->facts[value].limit ? hoister->facts[value].limit : value;
}

// What is left of a pointer without its accesses at constant indices.
static IrValue fixed_base(const IrFunction *function, IrValue pointer) {
    while (ir_op_of(function, pointer) == IR_ACCESS &&
           ir_is_constant(ir_operand(function, pointer, 1)))
        pointer = ir_operand(function, pointer, 0);
    return pointer;
}

// The constant buffer of which the instruction reads a fixed place, or IR_NONE.
static IrValue buffer_read(const IrFunction *function, IrValue at) {
    IrOp op = function->code.items[at].op;
    if (op == IR_ROW_LOAD && ir_is_constant(ir_operand(function, at, 1)))
        return ir_operand(function, at, 0);
    IrValue base = op == IR_LOAD ? fixed_base(function, ir_operand(function, at, 0)) : IR_NONE;
    bool is_buffer = ir_op_of(function, base) == IR_CONTENTS &&
                     function->code.items[base].type->space == IR_SPACE_UNIFORM;
    return is_buffer ? base : IR_NONE;
}

// Whether the instruction cannot fault, wherever it runs.
static bool is_harmless(const Hoister *hoister, IrValue at) {
    const IrFunction *function = hoister->function;
    const IrInstruction *instruction = &function->code.items[at];
    if (instruction->op != IR_ACCESS && instruction->op != IR_LOAD)
        return instruction->op == IR_CONTENTS || opt_is_harmless(hoister->module, function, at);
    IrValue base =
        fixed_base(function, instruction->op == IR_LOAD ? ir_operand(function, at, 0) : at);
    IrSpace space = ir_value_type(hoister->module, function, base)->space;
    if (space == IR_SPACE_INPUT || space == IR_SPACE_PRIVATE || space == IR_SPACE_HANDLE)
        return ir_is_global(base) && !(instruction->op == IR_LOAD && space == IR_SPACE_HANDLE);
    return opt_is_harmless(hoister->module, function, at) &&
           (instruction->op == IR_ACCESS || space == IR_SPACE_PUSH_CONSTANT);
}

// An application may bind only the start of an array, but all that comes before its second element.
static uint32_t bytes_always_bound(const IrType *type) {
    uint64_t bytes = type->kind == IR_TYPE_ARRAY ? type->stride : UINT32_MAX;
    for (uint32_t i = 0; type->kind == IR_TYPE_STRUCT && i < type->count; i++) {
        uint64_t end =
            (uint64_t)type->members[i].offset + bytes_always_bound(type->members[i].type);
        bytes = end < bytes ? end : bytes;
    }
    return (uint32_t)bytes;
}

// Of a read of a fixed place. The accesses that lead to a `load` answer for themselves.
static bool is_always_bound(Hoister *hoister, IrValue at, IrValue buffer) {
    enum { ROW_BYTES = 16 };
    const IrFunction *function = hoister->function;
    if (ir_op_of(function, at) == IR_LOAD)
        return opt_is_harmless(hoister->module, function, at);
    uint32_t *bound = &hoister->facts[buffer].bytes_bound;
    if (*bound == 0)
        *bound = bytes_always_bound(function->code.items[buffer].type->element);
    return ir_constant(hoister->module, ir_operand(function, at, 1))->bits * ROW_BYTES < *bound;
}

// The first place from which the instruction does no harm, though it might not have been reached.
static IrValue safe_from(Hoister *hoister, IrValue at, const Region *region) {
    if (is_harmless(hoister, at))
        return IR_NONE;
    IrValue from = region->sure ? region->sure : at, buffer = buffer_read(hoister->function, at);
    if (buffer && hoister->facts[buffer].read_until > at && is_always_bound(hoister, at, buffer))
        from = min_u32(from, earliest(hoister, hoister->facts[buffer].read));
    return from;
}

static void find_limit(Hoister *hoister, IrValue at, const Region *region) {
    const IrInstruction *instruction = &hoister->function->code.items[at];
    const IrValue *operands = ir_operands(hoister->function, instruction);
    IrValue from = IR_NONE;
    for (uint32_t i = 0; i < instruction->operand_count; i++)
        from = max_u32(from, earliest(hoister, operands[i]));
    if (from > region->loop || ir_op_is(instruction->op, IR_CLASS_INTERPOLATION) ||
        (ir_effects(hoister->module, hoister->function, instruction) & ~IR_EFFECT_COMMUTES))
        return;
    from = max_u32(from, safe_from(hoister, at, region));
    Invariant *fact = &hoister->facts[at];
    for (IrValue loop = region->loop; loop && loop >= from;
         loop = hoister->regions[hoister->outline[loop].label].loop)
        fact->limit = loop;

    fact->saving = ONE * cost_of(hoister, instruction);
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        if (!ir_is_instruction(operands[i]))
            continue;
        const Invariant *operand = &hoister->facts[operands[i]];
        const IrType *type = hoister->function->code.items[operands[i]].type;
        fact->saving += operand->limit ? operand->saving / hoister->uses[operands[i]] : 0;
        fact->freed += (operand->limit ? operand->freed : ONE * opt_registers_of(type)) /
                       hoister->uses[operands[i]];
    }
}

static uint32_t registers_for(const Hoister *hoister, IrValue loop) {
    IrValue repeat = hoister->outline[loop].end - 1;
    LoopCounter counter;
    bool is_counted = opt_find_loop_counter(hoister->module, hoister->function, repeat, &counter);
    return is_counted && counter.most <= FEW_ROUNDS ? 1 : MAX_REGISTERS;
}

static void begin_region(Hoister *hoister, IrValue bracket, IrValue label) {
    const IrFunction *function = hoister->function;
    const Region *around = &hoister->regions[hoister->outline[label].label];
    Region region = {.end = hoister->outline[bracket].next, .loop = around->loop};
    IrOp last = ir_op_of(function, region.end - 1);
    if (ir_op_of(function, label) == IR_LOOP) {
        region.loop = label;
        region.sure = bracket != label ? IR_NONE : around->sure ? around->sure : label;
        if (bracket == label)
            hoister->facts[label].spare = ONE * registers_for(hoister, label);
    } else if (last == IR_EXIT || last == IR_RETURN) {
        // Code on the way out of a loop runs only once.
        IrValue left = last == IR_EXIT ? ir_operand(function, region.end - 1, 0) : IR_NONE;
        while (region.loop && region.loop >= left)
            region.loop = hoister->regions[hoister->outline[region.loop].label].loop;
    }
    hoister->regions[label] = region;
}

// Nothing that follows, in the constructs that this may leave, is sure to run.
static void note_departure(Hoister *hoister, IrValue at, IrValue target) {
    for (IrValue label = hoister->outline[at].label; label && label >= target;
         label = hoister->outline[label].label)
        hoister->regions[label].sure = IR_NONE;
}

static void find_limits(Hoister *hoister) {
    const IrFunction *function = hoister->function;
    hoister->regions[IR_NONE].end = function->code.count;
    for (uint32_t at = 1, work = 0; at < function->code.count; at++) {
        IrOp op = function->code.items[at].op;
        IrValue label = hoister->outline[at].label;
        const Region *region = &hoister->regions[label];
        IrEffects effects = ir_op_effects(op);
        hoister->facts[at].work_before = work;
        if (region->loop && !(effects & IR_EFFECT_MERGES))
            work += cost_of(hoister, &function->code.items[at]);
        if (opt_starts_region(op))
            begin_region(hoister, at, effects & IR_EFFECT_OPENS ? at : label);
        else if (ir_op_is(op, IR_CLASS_JUMP))
            note_departure(hoister, at, ir_operand(function, at, 0));
        else if ((effects & IR_EFFECT_TERMINATES) ||
                 ((effects & IR_EFFECT_WRITES) && (effects & IR_EFFECT_CONVERGENT)))
            note_departure(hoister, at, IR_NONE); // such as a discard, or a call
        else if (region->loop)
            find_limit(hoister, at, region);
        IrValue buffer = buffer_read(function, at);
        if (buffer && hoister->facts[buffer].read_until < at) {
            hoister->facts[buffer].read = at;
            hoister->facts[buffer].read_until = region->end;
        }
    }
}

// Takes the registers that the value needs from its loop's share, if it is worth them.
static bool take_registers(Hoister *hoister, IrValue at) {
    const IrInstruction *instruction = &hoister->function->code.items[at];
    const Invariant *fact = &hoister->facts[at];
    uint32_t needed = ONE * opt_registers_of(instruction->type),
             *spare = &hoister->facts[fact->limit].spare;
    if (needed == 0 || fact->saving == 0)
        return false;
    needed -= min_u32(needed, fact->freed);
    uint32_t work = hoister->facts[hoister->outline[fact->limit].end].work_before -
                    hoister->facts[fact->limit].work_before;
    if (fact->saving < (uint64_t)needed * max_u32(1, work / WORK_PER_SAVING) || needed > *spare)
        return false;
    *spare -= needed;
    return true;
}

// Returns whether anything moves.
static bool choose_places(Hoister *hoister) {
    const IrFunction *function = hoister->function;
    IrValue *places = hoister->places;
    bool moves = false;
    for (IrValue at = function->code.count - 1; at > 0; at--) {
        IrValue limit = hoister->facts[at].limit;
        if (limit && places[at] != limit && take_registers(hoister, at))
            places[at] = limit;
        moves |= places[at] != IR_NONE;
        opt_take_operands_along(function, places, at);
    }
    return moves;
}

void opt_hoist_invariants(Optimiser *optimiser, IrFunction *function) {
    if (!opt_uses_op(function, IR_LOOP))
        return;
    Arena *scratch = &optimiser->job->scratch;
    ArenaMark mark = arena_mark(scratch);
    Hoister hoister = {.module = optimiser->module,
                       .function = function,
                       .outline = opt_outline(optimiser->job, function),
                       .uses = opt_count_uses(optimiser->job, function),
                       .places = NEW_ARRAY(scratch, IrValue, function->code.count),
                       .facts = NEW_ARRAY(scratch, Invariant, function->code.count),
                       .regions = NEW_ARRAY(scratch, Region, function->code.count)};
    find_limits(&hoister);
    if (choose_places(&hoister))
        opt_move_code(optimiser, function, hoister.places);
    arena_rewind(scratch, mark);
    opt_check(optimiser, function, "hoisting invariants");
}
