// Moves a loop's test from its head to its foot, as LLVM does for dxc:
//
//     before:  loop { head; if !c { exit }; body }
//     after:   head; if c { loop { body; head; repeat c } }
//
// The body is then sure to run, so that what does not change in it may be hoisted, here or by a
// driver; and each round has one branch, not two. What the head computes for the body becomes more
// parameters. A head that depends on other lanes is never copied.
#include "ir/fold.h"
#include "legalise/legalise.h"
#include "opt/loop_tests.h"
#include "opt/rewrite.h"

// Of the instructions in a head that change from round to round.
enum { MAX_HEAD = 16 };
// Of the instructions in a loop. A longer one gains little by one branch less, and is short of the
// registers that its guard and what a driver then hoists would take.
enum { MAX_LOOP = 400 };
// Of the instructions that a driver is likely to unroll a loop to.
enum { MAX_UNROLLED = 512 };

// How the body gets a value of the head.
typedef enum Carriage { NOT_CARRIED, INVARIANT, PASSED, RECOMPUTED } Carriage;

typedef struct Rotator {
    Rewriter rewriter;
    uint8_t *carriages; // Carriage, by instruction
} Rotator;

typedef struct Loop {
    IrValue label, head, end;
    LoopTest test;
} Loop;

static void copy_range(Rotator *rotator, IrValue from, IrValue to);

static Carriage choose_carriage(const Rotator *rotator, IrValue loop, IrValue at) {
    const Rewriter *rewriter = &rotator->rewriter;
    const IrInstruction *instruction = &rewriter->code[at];
    IrValue label = rewriter->outline[at].label;
    if (instruction->op == IR_RESULT)
        label = rewriter->outline[label].label;
    if (label != loop || instruction->type->kind == IR_TYPE_VOID)
        return NOT_CARRIED;
    bool varies =
        ir_effects(rewriter->module, &rewriter->source, instruction) & ~IR_EFFECT_COMMUTES;
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        IrValue operand = ir_operand(&rewriter->source, at, i);
        varies |= ir_is_instruction(operand) && operand > loop &&
                  rotator->carriages[operand] != INVARIANT;
    }
    if (!varies)
        return INVARIANT;
    return instruction->type->kind == IR_TYPE_POINTER || instruction->type->has_handles ? RECOMPUTED
                                                                                        : PASSED;
}

// Returns whether the head may be copied.
static bool plan_head(Rotator *rotator, const Loop *loop) {
    const Rewriter *rewriter = &rotator->rewriter;
    const OptimiserTraits *traits = &rewriter->module->options->target->optimiser;
    uint32_t size = 0;
    for (IrValue at = loop->head; at < loop->test.label; at++) {
        const IrInstruction *instruction = &rewriter->code[at];
        IrEffects effects = ir_effects(rewriter->module, &rewriter->source, instruction);
        Carriage carriage = choose_carriage(rotator, loop->label, at);
        rotator->carriages[at] = (uint8_t)carriage;
        size += carriage != INVARIANT && instruction->op != IR_DEBUG_VALUE;
        if (size > MAX_HEAD || (carriage == PASSED && !ir_is_numeric(instruction->type)) ||
            (instruction->op == IR_QUERY_PROCEED && !traits->rotates_ray_loops) ||
            (carriage == RECOMPUTED && (effects & ~IR_EFFECT_COMMUTES)) ||
            (effects & (IR_EFFECT_CONVERGENT | IR_EFFECT_DERIVES | IR_EFFECT_UNIQUE)))
            return false;
    }
    return true;
}

// Copies the head, and gives whether the loop goes on after it.
static IrValue copy_head(Rotator *rotator, const Loop *loop) {
    Rewriter *rewriter = &rotator->rewriter;
    for (IrValue at = loop->head; at < loop->test.label; at++)
        if (rotator->carriages[at] != INVARIANT || !rewriter->map[at])
            opt_copy(rewriter, at);
    IrValue condition = opt_read(rewriter, loop->test.label)[0];
    return loop->test.stay < loop->test.leave ? condition
                                              : ir_unary(rewriter->builder, IR_NOT, condition);
}

static void add_leaving_values(Rewriter *rewriter, const Loop *loop, Words *values) {
    for (uint32_t i = 1; i < rewriter->code[loop->test.leave].operand_count; i++)
        vec_push(rewriter->scratch, values, opt_operand(rewriter, loop->test.leave, i));
}

// The first note of the arm that ends with `exit`, or else that exit.
static IrValue start_of_arm(const Rewriter *rewriter, IrValue exit) {
    while (rewriter->code[exit - 1].op == IR_DEBUG_VALUE)
        exit--;
    return exit;
}

static void begin_body(Rotator *rotator, const Loop *loop) {
    Rewriter *rewriter = &rotator->rewriter;
    opt_copy(rewriter, loop->label);
    for (IrValue at = loop->label + 1; at < loop->test.label; at++)
        if (at < loop->head || rotator->carriages[at] == PASSED)
            rewriter->map[at] =
                ir_parameter(rewriter->builder, rewriter->code[at].type, rewriter->map[at]);
    for (IrValue at = loop->head; at < loop->test.label; at++)
        if (rotator->carriages[at] == RECOMPUTED ||
            (rewriter->code[at].op == IR_DEBUG_VALUE && rewriter->outline[at].label == loop->label))
            opt_copy(rewriter, at);
    copy_range(rotator, start_of_arm(rewriter, loop->test.stay), loop->test.stay);
}

static void write_foot(Rotator *rotator, const Loop *loop) {
    Rewriter *rewriter = &rotator->rewriter;
    enum { LABEL, CONDITION, FIRST_PARAMETER };
    const IrValue *next = opt_read(rewriter, loop->end - 1) + FIRST_PARAMETER;
    for (IrValue at = loop->label + 1; at < loop->head; at++)
        rewriter->map[at] = *next++;
    IrValue condition = copy_head(rotator, loop);

    Words operands = {0};
    vec_push(rewriter->scratch, &operands, rewriter->map[loop->label]);
    vec_push(rewriter->scratch, &operands, condition);
    for (IrValue at = loop->label + 1; at < loop->test.label; at++)
        if (at < loop->head || rotator->carriages[at] == PASSED)
            vec_push(rewriter->scratch, &operands, rewriter->map[at]);
    uint32_t parameter_count = operands.count - FIRST_PARAMETER;
    add_leaving_values(rewriter, loop, &operands);
    ir_emit(rewriter->builder, IR_REPEAT, NULL, parameter_count, operands.items, operands.count);
}

// Returns what follows the loop's results.
static IrValue rotate(Rotator *rotator, const Loop *loop) {
    Rewriter *rewriter = &rotator->rewriter;
    IrBuilder *builder = rewriter->builder;
    IrValue after = opt_skip_merges(&rewriter->source, loop->end);
    for (IrValue at = loop->label + 1; at < loop->head; at++)
        rewriter->map[at] = opt_operand(rewriter, at, 0);
    IrValue guard = ir_if(builder, copy_head(rotator, loop), IR_HINT_NONE);
    Words skipping = {0}, results = {0};
    add_leaving_values(rewriter, loop, &skipping);

    begin_body(rotator, loop);
    copy_range(rotator, loop->test.end + 1, loop->end - 1);
    write_foot(rotator, loop);
    copy_range(rotator, loop->end, after);
    for (IrValue at = loop->end + 1; at < after; at++)
        vec_push(rewriter->scratch, &results, rewriter->map[at]);
    ir_exit(builder, guard, results.items, results.count);
    ir_else(builder);
    ir_exit(builder, guard, skipping.items, skipping.count);
    copy_range(rotator, loop->end, after);

    // The arm that left the loop is gone, and what it told a debugger is no longer known.
    for (IrValue at = start_of_arm(rewriter, loop->test.leave); at < loop->test.leave; at++) {
        opt_read(rewriter, at)[0] = ir_unknown_value(rewriter->module);
        opt_write(rewriter, at, NULL);
    }
    return after;
}

// How far the counter must go to a constant bound. That of a float or of a specialisation constant
// is taken to be short.
static uint64_t distance_to_bound(const Rewriter *rewriter, IrValue counter, IrValue bound) {
    IrValue start = ir_operand(&rewriter->source, counter, 0);
    IrScalar scalar = rewriter->code[counter].type->scalar;
    uint64_t first = 0, last = 0;
    if (!ir_is_constant(start) || !ir_is_constant(bound))
        return UINT64_MAX;
    if (!ir_scalar_is_integer(scalar) || !ir_scalar_constant(rewriter->module, start, &first) ||
        !ir_scalar_constant(rewriter->module, bound, &last))
        return 0;
    uint64_t up = (last - first) & ir_scalar_mask(scalar),
             down = (first - last) & ir_scalar_mask(scalar);
    return up < down ? up : down;
}

// A driver counts a loop's rounds from a test at its head: by its bound, or else by the length of
// an array that the counter indexes.
static bool is_left_to_unroll(const Rewriter *rewriter, const Loop *loop) {
    const IrFunction *source = &rewriter->source;
    IrValue condition = ir_operand(source, loop->test.label, 0);
    uint32_t hint = rewriter->code[loop->label].imm, size = 0;
    if (rewriter->module->options->target->optimiser.unrolls_loops || hint == IR_HINT_LOOP)
        return false;
    if (ir_hint_unrolls(hint))
        return true;
    if (!ir_op_is(ir_op_of(source, condition), IR_CLASS_COMPARISON))
        return false;
    IrValue counter = ir_operand(source, condition, 0);
    if (counter <= loop->label || counter >= loop->head)
        return false;
    uint64_t rounds = distance_to_bound(rewriter, counter, ir_operand(source, condition, 1));
    for (IrValue at = loop->label; at < loop->end && size <= MAX_UNROLLED; at++) {
        size += rewriter->code[at].op != IR_DEBUG_VALUE;
        if (rewriter->code[at].op != IR_ACCESS || ir_operand(source, at, 1) != counter)
            continue;
        uint32_t length =
            ir_value_type(rewriter->module, source, ir_operand(source, at, 0))->element->count;
        rounds = length > 0 && length < rounds ? length : rounds;
    }
    return rounds <= MAX_UNROLLED / size;
}

static bool is_long(const Rewriter *rewriter, const Loop *loop) {
    uint32_t size = 0;
    for (IrValue at = loop->label; at < loop->end && size <= MAX_LOOP; at++)
        size += rewriter->code[at].op != IR_DEBUG_VALUE;
    return size > MAX_LOOP;
}

// Returns the next instruction to copy.
static IrValue begin_loop(Rotator *rotator, IrValue label) {
    Rewriter *rewriter = &rotator->rewriter;
    Loop loop = {.label = label,
                 .head = opt_skip_merges(&rewriter->source, label),
                 .end = rewriter->outline[label].end};
    if (!opt_find_loop_test(rewriter->module, &rewriter->source, loop.end - 1, &loop.test) ||
        is_long(rewriter, &loop) || is_left_to_unroll(rewriter, &loop) ||
        !plan_head(rotator, &loop)) {
        opt_copy(rewriter, label);
        return label + 1;
    }
    job_descend(rewriter->module->job, rewriter->code[label].loc);
    IrValue after = rotate(rotator, &loop);
    job_ascend(rewriter->module->job);
    return after;
}

static void copy_range(Rotator *rotator, IrValue from, IrValue to) {
    Rewriter *rewriter = &rotator->rewriter;
    for (IrValue at = from; (at = opt_copy_untouched(rewriter, at, to)) < to;) {
        if (rewriter->code[at].op == IR_LOOP)
            at = begin_loop(rotator, at);
        else
            opt_copy_lightly(rewriter, at++);
    }
}

void legalise_rotate_loops(Optimiser *optimiser, IrFunction *function) {
    if (!opt_uses_op(function, IR_LOOP))
        return;
    Rotator rotator;
    opt_begin_rewrite(&rotator.rewriter, optimiser, function);
    uint32_t count = rotator.rewriter.source.code.count;
    rotator.carriages = NEW_ARRAY(rotator.rewriter.scratch, uint8_t, count);
    Words landmarks = rotator.rewriter.landmarks;
    for (uint32_t i = 0; i < landmarks.count; i++)
        if (rotator.rewriter.code[landmarks.items[i]].op == IR_LOOP)
            opt_touch(&rotator.rewriter, landmarks.items[i]);
    copy_range(&rotator, 1, count);
    opt_finish_rewrite(&rotator.rewriter, "rotating loops");
}

void legalise_tune_loops(IrModule *module) {
    Optimiser optimiser = {.module = module, .job = module->job};
    for (uint32_t i = 0; i < module->functions.count && module->options->optimisation > 0; i++) {
        IrFunction *function = module->functions.items[i];
        if (!opt_uses_op(function, IR_LOOP))
            continue;
        legalise_rotate_loops(&optimiser, function);
        opt_remove_dead_code(&optimiser, function);
        opt_hoist_invariants(&optimiser, function);
    }
}
