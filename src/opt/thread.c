// Where a caller tests what an inlined function returns, sends each return of a constant straight
// to where that test would lead:
//
//     ok = block { if a { exit false }; A; exit true }       if a { exit outer }
//     if !ok { exit outer }                                  A
//     B                                                      B
//
// All that the function sets for its caller would otherwise be merged, once for each such return,
// and hold registers on the paths that never set it. No code is cloned, and the same lanes run each
// instruction that has an effect. Where the caller only skips an arm, a new block stands for the
// `if`. What is left is for nest.c.
//
// A function that has a loop is left alone, and so is a jump that is a `break` or a `continue`.
// dxil-spirv often fails on what would come of those.
#include "opt/rewrite.h"

// Of the `if`s that an exit may be inside.
enum { MAX_DEPTH = 4 };

// Of a block: the `if` that tests one of its results, and has an arm that only jumps.
typedef struct Test {
    IrValue label, result, jump;
    bool is_taken_if; // the result is this
    IrValue block;    // of such an `if`, if the jump is its own exit
} Test;

typedef struct Threader {
    Rewriter rewriter;
    const IrModule *module;
    const IrFunction *source;
    const Outline *outline;
    Test *tests;        // by label
    IrValue *last_uses; // once they are needed
} Threader;

// The first instruction from `at` on that some lanes could not skip.
static IrValue skip_pure_code(const IrFunction *function, IrValue at) {
    enum { SKIPPED = IR_EFFECT_COMMUTES | IR_EFFECT_READS | IR_EFFECT_ANNOTATES };
    while (!(ir_op_effects(function->code.items[at].op) & ~SKIPPED))
        at++;
    return at;
}

static bool is_result_of(const Threader *threader, IrValue value, IrValue block) {
    return ir_op_of(threader->source, value) == IR_RESULT &&
           threader->outline[value].label == block;
}

// The jump that is all that the arm does, if the block's exits know what it passes.
static IrValue lone_jump(const Threader *threader, IrValue arm, IrValue block) {
    const IrFunction *source = threader->source;
    IrValue jump = skip_pure_code(source, arm + 1);
    if (ir_op_of(source, jump) != IR_EXIT ||
        ir_op_of(source, ir_operand(source, jump, 0)) == IR_LOOP)
        return IR_NONE;
    for (uint32_t i = 1; i < source->code.items[jump].operand_count; i++) {
        IrValue value = ir_operand(source, jump, i);
        if (ir_instruction_or_none(value) > block && !is_result_of(threader, value, block))
            return IR_NONE;
    }
    return jump;
}

static bool is_used_after(Threader *threader, IrValue from, IrValue to, IrValue place) {
    const IrFunction *source = threader->source;
    if (!threader->last_uses) {
        threader->last_uses =
            NEW_ARRAY(&threader->module->job->scratch, IrValue, source->code.count);
        for (IrValue at = 1; at < source->code.count; at++) {
            const IrInstruction *user = &source->code.items[at];
            for (uint32_t i = 0; i < user->operand_count && user->op != IR_DEBUG_VALUE; i++)
                threader->last_uses[ir_instruction_or_none(ir_operand(source, at, i))] = at;
        }
    }
    while (from < to && threader->last_uses[from] < place)
        from++;
    return from < to;
}

static Test find_test(Threader *threader, IrValue block) {
    const IrFunction *source = threader->source;
    const Outline *outline = threader->outline;
    IrValue label = skip_pure_code(source, opt_skip_merges(source, outline[block].end));
    if (ir_op_of(source, label) != IR_IF || source->code.items[label].imm == IR_HINT_FLATTEN)
        return (Test){0};
    IrValue condition = ir_operand(source, label, 0);
    bool is_negated = ir_op_of(source, condition) == IR_NOT;
    IrValue result = is_negated ? ir_operand(source, condition, 0) : condition;
    if (!is_result_of(threader, result, block))
        return (Test){0};
    IrValue then = lone_jump(threader, label, block);
    IrValue otherwise = lone_jump(threader, outline[label].next, block);
    bool takes_then = then && (!otherwise || ir_operand(source, then, 0) != label);
    IrValue jump = takes_then ? then : otherwise;
    if (!jump || (ir_operand(source, jump, 0) == label &&
                  ((then && otherwise) ||
                   is_used_after(threader, outline[block].end, label, outline[label].end))))
        return (Test){0};
    return (Test){
        .label = label, .result = result, .jump = jump, .is_taken_if = takes_then != is_negated};
}

// Whether the exit leaves only `if`s and blocks, and so will need no flag.
static bool is_near(const Threader *threader, IrValue exit, IrValue block) {
    IrValue label = threader->outline[exit].label;
    for (uint32_t depth = 0; label != block; label = threader->outline[label].label)
        if (ir_op_of(threader->source, label) == IR_SWITCH || ++depth > MAX_DEPTH)
            return false;
    return true;
}

// Of an exit with these operands.
static bool takes_jump(const Threader *threader, IrValue block, const IrValue *operands) {
    const Test *test = &threader->tests[block];
    uint64_t truth = 0;
    return test->jump &&
           ir_scalar_constant(threader->module,
                              operands[test->result - threader->outline[block].end], &truth) &&
           (truth != 0) == test->is_taken_if;
}

// Keeps the tests of the blocks that have an exit to send on, and says whether there are any.
static bool find_tests(Threader *threader, Words landmarks) {
    const IrFunction *source = threader->source;
    bool found = false;
    for (uint32_t i = 0, next_loop = 0; i < landmarks.count; i++) {
        IrValue at = landmarks.items[i];
        const IrInstruction *instruction = &source->code.items[at];
        while (next_loop < landmarks.count &&
               (next_loop < i || ir_op_of(source, landmarks.items[next_loop]) != IR_LOOP))
            next_loop++;
        if (instruction->op == IR_BLOCK && (next_loop == landmarks.count ||
                                            landmarks.items[next_loop] > threader->outline[at].end))
            threader->tests[at] = find_test(threader, at);
        IrValue block = instruction->op == IR_EXIT ? ir_operand(source, at, 0) : IR_NONE;
        if (!takes_jump(threader, block, ir_operands(source, instruction)) ||
            !is_near(threader, at, block))
            continue;
        const Test *test = &threader->tests[block];
        if (ir_operand(source, test->jump, 0) == test->label)
            threader->tests[test->label].block = block;
        found = true;
    }
    return found;
}

static void write_exit(Threader *threader, IrValue exit) {
    Rewriter *rewriter = &threader->rewriter;
    IrValue at = exit;
    const IrValue *operands = opt_read(rewriter, at);
    for (;;) {
        IrValue block = ir_operand(threader->source, at, 0);
        const Test *test = &threader->tests[block];
        if (!takes_jump(threader, block, operands) || !is_near(threader, at, block) ||
            !opt_operand(rewriter, test->jump, 0))
            break;
        for (uint32_t i = 1; i < rewriter->operands.count; i++)
            rewriter->map[threader->outline[block].end + i] = operands[i];
        at = test->jump;
        operands = opt_read(rewriter, at);
    }
    rewriter->builder->loc = rewriter->code[exit].loc;
    opt_write(rewriter, at, NULL);
}

// Closes the block that stands for the `if`. Only a note can still ask for what that has hidden.
static void close_stand_in(Threader *threader, IrValue label) {
    Rewriter *rewriter = &threader->rewriter;
    ir_end(rewriter->builder);
    for (IrValue at = threader->outline[threader->tests[label].block].end; at < label; at++)
        rewriter->map[at] = ir_unknown_value(rewriter->module);
}

static void touch_tested_exits(Threader *threader) {
    Rewriter *rewriter = &threader->rewriter;
    for (uint32_t i = 0; i < rewriter->landmarks.count; i++) {
        IrValue at = rewriter->landmarks.items[i];
        if (rewriter->code[at].op != IR_EXIT)
            continue;
        const Test *test = &threader->tests[ir_operand(threader->source, at, 0)];
        if (test->jump) {
            opt_touch(rewriter, at);
            opt_touch(rewriter, test->jump);
        }
    }
}

static void rewrite(Threader *threader, Optimiser *optimiser, IrFunction *function) {
    Rewriter *rewriter = &threader->rewriter;
    const Test *tests = threader->tests;
    opt_begin_rewrite(rewriter, optimiser, function);
    threader->source = &rewriter->source;
    touch_tested_exits(threader);
    uint32_t count = rewriter->source.code.count;
    for (IrValue at = 1; (at = opt_copy_untouched(rewriter, at, count)) < count; at++) {
        IrOp op = rewriter->code[at].op;
        if (op == IR_BLOCK && tests[tests[at].label].block) {
            opt_read(rewriter, tests[at].label);
            rewriter->map[tests[at].label] = ir_block(rewriter->builder);
        }
        if (op == IR_EXIT)
            write_exit(threader, at);
        else if (op == IR_IF && tests[at].block)
            ir_if(rewriter->builder, opt_read(rewriter, at)[0], rewriter->code[at].imm);
        else
            opt_copy_lightly(rewriter, at);
        if (op == IR_END && tests[threader->outline[at].label].block)
            close_stand_in(threader, threader->outline[at].label);
    }
    opt_finish_rewrite(rewriter, "threading exits");
}

bool opt_thread_exits(Optimiser *optimiser, IrFunction *function) {
    Job *job = optimiser->job;
    if (!opt_uses_op(function, IR_BLOCK))
        return false;
    ArenaMark mark = arena_mark(&job->scratch);
    Threader threader = {.module = optimiser->module,
                         .source = function,
                         .outline = opt_outline(job, function),
                         .tests = NEW_BY_LABEL(job, function, Test)};
    bool found = find_tests(&threader, opt_landmarks(job, function));
    if (found)
        rewrite(&threader, optimiser, function);
    arena_rewind(&job->scratch, mark);
    return found;
}
