// Follows the control flow that constants decide: unrolls loops, and picks the case of a switch.
//
// No trip count is computed. A loop is copied one iteration after another, with its parameters
// bound, until the builder finds that the next cannot be reached. If an iteration decides none of
// the loop's tests, or a limit is passed, the attempt is rolled back and the loop stays. So any
// counter that folds will do, and breaks and continues are just exits from blocks. A loop that must
// be unrolled may also compare its counter with a bounded value: its test folds at the bound.
// So does that of a loop whose counter's first step takes it past the bound, which becomes an `if`.
#include "ir/range.h"
#include "opt/loop_tests.h"
#include "opt/rewrite.h"

enum {
    MAX_ITERATIONS = 4096,
    MAX_BOUNDED_ITERATIONS = 256,
    MAX_SMALL_LOOP = 160, // scalar operations after unrolling, for a loop that has no hint
    MAX_DISCARDED_WORK = 1 << 21,
};

typedef struct Unroller {
    Rewriter rewriter;
    uint32_t *illegal_before; // how many earlier instructions need a constant that they lack
    IrValue loop;             // the innermost one
    bool is_decided;          // a test of that loop has folded in this iteration
    bool takes_bounds;        // that loop's count need only have a bound
    bool is_trying;           // to unroll it, or a loop around it
    bool has_changed;
} Unroller;

static void copy_range(Unroller *unroller, IrValue from, IrValue to);

static bool is_known(const Rewriter *rewriter, IrValue value) {
    uint64_t bits = 0;
    return ir_scalar_constant(rewriter->module, value, &bits);
}

// Whether it needs unrolling to become legal: it picks a resource, or its offset is no constant.
static bool is_illegal(const IrFunction *function, IrValue at) {
    const IrInstruction *instruction = &function->code.items[at];
    const IrType *type = instruction->type;
    switch (instruction->op) {
    case IR_ACCESS:
        return type->space == IR_SPACE_FUNCTION && type->element->has_handles &&
               ir_is_instruction(ir_operand(function, at, 1));
    case IR_SAMPLE:
    case IR_TEXEL_LOAD:
        return ir_is_instruction(ir_operand(function, at, IR_SAMPLE_OFFSET));
    case IR_PARAMETER:
    case IR_RESULT:
        return type->has_handles;
    default:
        return false;
    }
}

static bool never_repeats(const IrModule *module, const IrFunction *function, IrValue repeat) {
    uint64_t again = 0;
    return ir_scalar_constant(module, ir_operand(function, repeat, 1), &again) && !again;
}

static bool runs_once(const Rewriter *rewriter, IrValue loop) {
    IrValue repeat = rewriter->outline[loop].end - 1;
    return rewriter->code[repeat].op != IR_REPEAT ||
           never_repeats(rewriter->module, &rewriter->source, repeat);
}

// DXIL computes each lane by itself. What is dissolved, or only annotates, does not count.
static uint32_t count_code(const IrFunction *function, IrValue from, IrValue to) {
    uint32_t count = 0;
    for (IrValue at = from; at < to; at++) {
        IrOp op = function->code.items[at].op;
        const IrType *type = function->code.items[at].type;
        if (op != IR_NOTHING && op != IR_DEBUG_VALUE)
            count += type->kind == IR_TYPE_VECTOR ? type->count : 1;
    }
    return count;
}

static bool holds_illegal_code(const Unroller *unroller, IrValue loop) {
    return unroller->illegal_before[unroller->rewriter.outline[loop].end] >
           unroller->illegal_before[loop];
}

static bool has_work_to_spare(const Optimiser *optimiser) {
    return optimiser->discarded_work <= MAX_DISCARDED_WORK;
}

// The most operations that the loop may become; 0 if it is to stay.
static uint32_t allowance(const Unroller *unroller, IrValue loop) {
    const Rewriter *rewriter = &unroller->rewriter;
    const CompileOptions *options = rewriter->module->options;
    uint32_t hint = rewriter->code[loop].imm;
    if (runs_once(rewriter, loop))
        return UINT32_MAX;
    if (!has_work_to_spare(rewriter->optimiser))
        return 0;
    if (ir_hint_unrolls(hint) || holds_illegal_code(unroller, loop))
        return UINT32_MAX;
    if (!options->target->optimiser.unrolls_loops || options->optimisation == 0 ||
        hint != IR_HINT_NONE)
        return 0;
    return count_code(&rewriter->source, loop, rewriter->outline[loop].end) < MAX_SMALL_LOOP
               ? MAX_SMALL_LOOP
               : 0;
}

// Whether a loop's test has folded, or will within a few steps of its counter.
static bool is_settled(const Unroller *unroller, IrValue test) {
    const IrModule *module = unroller->rewriter.module;
    const IrFunction *function = unroller->rewriter.builder->function;
    IrOp op = ir_op_of(function, test);
    if (!unroller->takes_bounds || !ir_op_orders(op))
        return is_known(&unroller->rewriter, test);
    IrValue a = ir_operand(function, test, 0), b = ir_operand(function, test, 1);
    if (ir_is_constant(a) == ir_is_constant(b) || !ir_has_range(ir_value_type(module, function, a)))
        return false;
    int64_t counter = ir_range(module, function, ir_is_constant(a) ? a : b).least;
    IrRange bound = ir_range(module, function, ir_is_constant(a) ? b : a);
    return bound.most - counter < MAX_BOUNDED_ITERATIONS;
}

// Copies one iteration, and binds the parameters for the next.
static void copy_iteration(Unroller *unroller, IrValue loop) {
    Rewriter *rewriter = &unroller->rewriter;
    IrBuilder *builder = rewriter->builder;
    IrValue continuing = rewriter->outline[loop].next, repeat = rewriter->outline[loop].end - 1;
    rewriter->map[continuing] = ir_block(builder);
    copy_range(unroller, opt_skip_merges(&rewriter->source, loop), continuing);
    ir_end(builder);
    if (!ir_is_reachable(builder))
        return;

    IrValue at = continuing + 1;
    for (; rewriter->code[at].op == IR_PARAMETER; at++)
        rewriter->map[at] = ir_result(builder, rewriter->code[at].type);
    if (rewriter->code[repeat].op != IR_REPEAT) {
        copy_range(unroller, at, repeat + 1);
        return;
    }
    copy_range(unroller, at, repeat);
    const IrValue *operands = opt_read(rewriter, repeat);
    uint32_t parameter_count = rewriter->code[repeat].imm;
    unroller->is_decided |= is_settled(unroller, operands[1]) &&
                            !ir_is_constant(ir_operand(&rewriter->source, repeat, 1));
    ir_if(builder, operands[1], IR_HINT_NONE);
    ir_else(builder);
    ir_exit(builder, operands[0], operands + 2 + parameter_count,
            rewriter->operands.count - 2 - parameter_count);
    ir_end(builder);
    for (uint32_t i = 0; i < parameter_count; i++)
        rewriter->map[loop + 1 + i] = operands[2 + i];
}

// On success the loop's block is left open, for its `end` to close.
static bool unroll(Unroller *unroller, IrValue loop, uint32_t most, bool is_single) {
    Rewriter *rewriter = &unroller->rewriter;
    IrBuilder *builder = rewriter->builder;
    IrCheckpoint checkpoint = ir_checkpoint(builder);
    IrValue counted = checkpoint.code_count;
    opt_read(rewriter, loop);
    rewriter->map[loop] = ir_block(builder);
    for (IrValue at = loop + 1; rewriter->code[at].op == IR_PARAMETER; at++)
        rewriter->map[at] = opt_operand(rewriter, at, 0);

    for (uint32_t iteration = 0, size = 0; iteration <= MAX_ITERATIONS; iteration++) {
        unroller->is_decided = is_single && iteration == 0;
        unroller->takes_bounds &= iteration <= MAX_BOUNDED_ITERATIONS;
        copy_iteration(unroller, loop);
        if (!ir_is_reachable(builder))
            return true;
        size += 1 + count_code(builder->function, counted, builder->function->code.count);
        counted = builder->function->code.count;
        if (!unroller->is_decided || size > most || counted > OPT_MAX_INSTRUCTIONS)
            break;
    }
    rewriter->optimiser->discarded_work += counted - checkpoint.code_count;
    ir_roll_back(builder, checkpoint);
    return false;
}

static bool find_counter(const IrModule *module, const IrFunction *function, IrValue repeat,
                         LoopCounter *counter) {
    return module->options->optimisation > 0 &&
           opt_find_loop_counter(module, function, repeat, counter);
}

// Tells the builder, which can then decide the comparisons of the counter in the loop's body.
static void bound_counter(Rewriter *rewriter, LoopCounter counter) {
    if (counter.parameter && ir_is_reachable(rewriter->builder) &&
        rewriter->module->options->target->optimiser.simplifies_deeply)
        rewriter->builder->function->code.items[rewriter->map[counter.parameter]].imm =
            counter.most;
}

static IrValue copy_loop(Unroller *unroller, IrValue loop) {
    Rewriter *rewriter = &unroller->rewriter;
    IrValue outer = unroller->loop, end = rewriter->outline[loop].end;
    bool was_decided = unroller->is_decided, had_changed = unroller->has_changed;
    LoopCounter counter;
    if (!find_counter(rewriter->module, &rewriter->source, end - 1, &counter))
        counter = (LoopCounter){0};
    bool is_single = counter.passes_at_most_once && has_work_to_spare(rewriter->optimiser);
    uint32_t most = 0;
    if (ir_is_reachable(rewriter->builder))
        most = is_single ? UINT32_MAX : allowance(unroller, loop);
    job_descend(rewriter->module->job, rewriter->code[loop].loc);
    bool took_bounds = unroller->takes_bounds;
    unroller->loop = loop;
    // A SPIR-V loop keeps its hint, which leaves this to the driver.
    unroller->takes_bounds = holds_illegal_code(unroller, loop) ||
                             (ir_hint_unrolls(rewriter->code[loop].imm) &&
                              rewriter->module->options->target->optimiser.unrolls_loops);
    bool was_trying = unroller->is_trying;
    unroller->is_trying = true;
    bool is_unrolled = most > 0 && unroll(unroller, loop, most, is_single);
    unroller->is_trying = was_trying;
    if (is_unrolled) {
        unroller->has_changed = true;
    } else {
        unroller->has_changed = had_changed;
        rewriter->map[rewriter->outline[loop].next] = IR_NONE;
        IrValue body = opt_skip_merges(&rewriter->source, loop);
        for (IrValue at = loop; at < body; at++)
            opt_copy(rewriter, at);
        bound_counter(rewriter, counter);
        copy_range(unroller, body, end);
    }
    job_ascend(rewriter->module->job);
    unroller->loop = outer;
    unroller->takes_bounds = took_bounds;
    unroller->is_decided = was_decided;
    return end;
}

// Whether the `if` leaves the innermost loop, or works out a condition that might.
static bool is_loop_test(const Unroller *unroller, IrValue label) {
    const Rewriter *rewriter = &unroller->rewriter;
    IrValue end = rewriter->outline[label].end;
    IrValue terminators[] = {rewriter->outline[label].next - 1, end - 1};
    for (size_t i = 0; i < COUNT_OF(terminators); i++) {
        IrOp op = rewriter->code[terminators[i]].op;
        if (op == IR_RETURN ||
            (op == IR_EXIT && ir_operand(&rewriter->source, terminators[i], 0) <= unroller->loop))
            return true;
    }
    const IrType *result = rewriter->code[end + 1].type;
    return rewriter->code[end + 1].op == IR_RESULT && result->kind == IR_TYPE_SCALAR &&
           result->scalar == IR_BOOL;
}

static bool is_decided_switch(const Rewriter *rewriter, IrValue label) {
    return is_known(rewriter, opt_operand(rewriter, label, 0));
}

// A switch on a constant becomes a block. Returns the start of the case that it takes.
static IrValue enter_case(Rewriter *rewriter, IrValue label) {
    IrValue selector = opt_operand(rewriter, label, 0), taken = IR_NONE, fallback = IR_NONE;
    for (IrValue at = label + 1; rewriter->code[at].op == IR_CASE;
         at = rewriter->outline[at].next) {
        if (rewriter->code[at].imm)
            fallback = at;
        for (uint32_t i = 0; i < rewriter->code[at].operand_count; i++)
            if (ir_operand(&rewriter->source, at, i) == selector)
                taken = at;
    }
    rewriter->map[label] = ir_block(rewriter->builder);
    IrValue at = (taken ? taken : fallback) + 1;
    for (; rewriter->code[at].op == IR_PARAMETER; at++)
        rewriter->map[at] = opt_operand(rewriter, at, 0);
    return at;
}

// Copies one instruction, or a whole loop, and returns the next.
static IrValue copy_next(Unroller *unroller, IrValue at) {
    Rewriter *rewriter = &unroller->rewriter;
    const Outline *outline = rewriter->outline;
    IrOp op = rewriter->code[at].op;
    if (op == IR_LOOP)
        return copy_loop(unroller, at);
    if (opt_try_copy(rewriter, at))
        return at + 1;
    const IrValue *operands = opt_read(rewriter, at);
    uint32_t count = rewriter->operands.count;
    if (op == IR_IF && is_settled(unroller, operands[0])) {
        unroller->is_decided |= is_loop_test(unroller, at);
    } else if (op == IR_SWITCH && is_decided_switch(rewriter, at)) {
        unroller->has_changed = true;
        return enter_case(rewriter, at);
    } else if (op == IR_CASE && is_decided_switch(rewriter, outline[at].label)) {
        return outline[outline[at].label].end;
    } else if (op == IR_FALLTHROUGH && is_decided_switch(rewriter, outline[at].label)) {
        for (uint32_t i = 1; i < count; i++)
            rewriter->map[at + 1 + i] = operands[i];
        return at + 1 + count;
    } else if (op == IR_CONTINUE) {
        IrValue iteration = rewriter->map[outline[ir_operand(&rewriter->source, at, 0)].next];
        if (iteration) {
            ir_exit(rewriter->builder, iteration, operands + 1, count - 1);
            return at + 1;
        }
    }
    opt_write(rewriter, at, rewriter->code[at].type);
    return at + 1;
}

static void copy_range(Unroller *unroller, IrValue from, IrValue to) {
    for (IrValue at = from; at < to;) {
        if (!unroller->is_trying && !unroller->has_changed)
            at = opt_copy_untouched(&unroller->rewriter, at, to);
        if (at < to)
            at = copy_next(unroller, at);
    }
}

static bool has_work(const IrModule *module, const IrFunction *function) {
    for (IrValue at = 1; at < function->code.count; at++) {
        const IrInstruction *instruction = &function->code.items[at];
        IrOp op = instruction->op;
        if (op == IR_LOOP &&
            (ir_hint_unrolls(instruction->imm) || module->options->target->optimiser.unrolls_loops))
            return true;
        if (op == IR_CONTINUING && instruction[1].op == IR_UNREACHABLE)
            return true;
        if (op == IR_SWITCH && ir_is_constant(ir_operand(function, at, 0)))
            return true;
        LoopCounter counter;
        if (op == IR_REPEAT &&
            (never_repeats(module, function, at) ||
             (find_counter(module, function, at, &counter) && counter.passes_at_most_once)))
            return true;
        if (is_illegal(function, at))
            return true;
    }
    return false;
}

// Until something is unrolled, only a comparison with a counter can be any simpler than it was.
static void touch_undecided_code(Rewriter *rewriter) {
    const IrFunction *source = &rewriter->source;
    for (IrValue at = 1, loop_end = 0; at < source->code.count; at++) {
        IrOp op = rewriter->code[at].op;
        if (op == IR_LOOP)
            loop_end = max_u32(loop_end, rewriter->outline[at].end);
        bool may_compare_counter =
            at < loop_end && ir_op_is(op, IR_CLASS_COMPARISON) &&
            ir_has_range(ir_value_type(rewriter->module, source, ir_operand(source, at, 0)));
        if (op == IR_LOOP || op == IR_SWITCH || may_compare_counter)
            opt_touch(rewriter, at);
    }
}

bool opt_unroll_loops(Optimiser *optimiser, IrFunction *function) {
    if (!has_work(optimiser->module, function))
        return false;
    Unroller unroller = {0};
    Rewriter *rewriter = &unroller.rewriter;
    opt_begin_rewrite(rewriter, optimiser, function);
    uint32_t count = rewriter->source.code.count;
    unroller.illegal_before = NEW_ARRAY(rewriter->scratch, uint32_t, count);
    for (IrValue at = 1; at + 1 < count; at++)
        unroller.illegal_before[at + 1] =
            unroller.illegal_before[at] + is_illegal(&rewriter->source, at);
    touch_undecided_code(rewriter);
    copy_range(&unroller, 1, count);
    opt_finish_rewrite(rewriter, "unrolling");
    return unroller.has_changed;
}
