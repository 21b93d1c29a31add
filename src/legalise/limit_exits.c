// Limits exits to what `break` and `continue` can say.
//
// Loops, switches and blocks can be broken out of, and so can an `if` once it is wrapped in a
// switch of one case. A jump that must leave several of those stores its values, raises a flag and
// breaks; after each one that it crosses, a test of the flag carries it on. The flags and values
// are variables, which promotion then removes.
//
// DXIL can jump anywhere, but dxil-spirv often fails on those same jumps. So it gets the flags too,
// with blocks in place of the switches.
#include "legalise/legalise.h"
#include "opt/motion.h"

// The exits, or the continues, of one construct that come from too far inside it.
typedef struct FarJump {
    IrOp op;
    IrValue target;
    IrValue bracket; // that their merges follow
    uint32_t value_count;
    IrValue *variables; // the flag, and then one for each value
} FarJump;

typedef struct Crossing {
    FarJump *jump;
    struct Crossing *next;
} Crossing;

typedef struct Construct {
    bool is_breakable;
    IrValue breakable, loop; // the innermost of each kind, this one included
    FarJump *far_exit, *far_continue;
    Crossing *crossings; // the far jumps that break out of it
} Construct;

typedef struct Limiter {
    Rewriter rewriter;
    Construct *constructs;
    bool keeps_blocks;
    bool has_flags;
} Limiter;

// Whether a jump from directly inside `label` can reach its target in one step.
static bool is_near(const Limiter *limiter, IrOp op, IrValue label, IrValue target) {
    const Construct *from = &limiter->constructs[label];
    return label == target || (op == IR_EXIT ? from->breakable : from->loop) == target;
}

static FarJump **far_jump_of(Limiter *limiter, IrValue at) {
    Construct *target = &limiter->constructs[ir_operand(&limiter->rewriter.source, at, 0)];
    return limiter->rewriter.code[at].op == IR_EXIT ? &target->far_exit : &target->far_continue;
}

static void note_jump(Limiter *limiter, IrValue at) {
    Rewriter *rewriter = &limiter->rewriter;
    const IrInstruction *instruction = &rewriter->code[at];
    IrValue target = ir_operand(&rewriter->source, at, 0);
    if (is_near(limiter, instruction->op, rewriter->outline[at].label, target) ||
        *far_jump_of(limiter, at))
        return;
    const Outline *outline = &rewriter->outline[target];
    FarJump *jump = *far_jump_of(limiter, at) = NEW(rewriter->scratch, FarJump);
    *jump = (FarJump){instruction->op, target,
                      instruction->op == IR_EXIT ? outline->end : outline->next,
                      instruction->operand_count - 1u,
                      NEW_ARRAY(rewriter->scratch, IrValue, instruction->operand_count)};
    limiter->has_flags = true;
}

static void look_ahead(Limiter *limiter) {
    Rewriter *rewriter = &limiter->rewriter;
    Construct *constructs = limiter->constructs =
        NEW_BY_LABEL(rewriter->module->job, &rewriter->source, Construct);
    for (uint32_t i = 0; i < rewriter->landmarks.count; i++) {
        IrValue at = rewriter->landmarks.items[i];
        if (rewriter->code[at].op == IR_EXIT &&
            ir_operand(&rewriter->source, at, 0) != rewriter->outline[at].label)
            constructs[ir_operand(&rewriter->source, at, 0)].is_breakable = true;
    }
    for (uint32_t i = 0; i < rewriter->landmarks.count; i++) {
        IrValue at = rewriter->landmarks.items[i];
        IrOp op = rewriter->code[at].op;
        const Construct *around = &constructs[rewriter->outline[at].label];
        if (op == IR_EXIT || op == IR_CONTINUE) {
            note_jump(limiter, at);
        } else if (ir_op_rows[op].effects & IR_EFFECT_OPENS) {
            constructs[at].is_breakable |= op != IR_IF;
            constructs[at].breakable = constructs[at].is_breakable ? at : around->breakable;
            constructs[at].loop = op == IR_LOOP ? at : around->loop;
        }
    }
}

static void declare_variables(Rewriter *rewriter, FarJump *jump) {
    if (!jump)
        return;
    IrBuilder *builder = rewriter->builder;
    jump->variables[0] = ir_variable(builder, ir_scalar_type(rewriter->module, IR_BOOL), 0);
    ir_store(builder, jump->variables[0], ir_constant_bool(rewriter->module, false));
    for (uint32_t i = 1; i <= jump->value_count; i++)
        jump->variables[i] = ir_variable(builder, rewriter->code[jump->bracket + i].type, 0);
}

// Takes a far jump one step on from directly inside `label`.
static void carry_on(Limiter *limiter, FarJump *jump, IrValue label) {
    Rewriter *rewriter = &limiter->rewriter;
    bool arrives = is_near(limiter, jump->op, label, jump->target);
    IrValue left = arrives ? jump->target : limiter->constructs[label].breakable;
    rewriter->operands.count = 0;
    vec_push(rewriter->scratch, &rewriter->operands, rewriter->map[left]);
    if (arrives) {
        for (uint32_t i = 1; i <= jump->value_count; i++) {
            IrValue value = ir_load(rewriter->builder, jump->variables[i]);
            vec_push(rewriter->scratch, &rewriter->operands, value);
        }
    } else {
        opt_add_undefined_results(rewriter, left);
        Crossing **crossing = &limiter->constructs[left].crossings;
        while (*crossing && (*crossing)->jump != jump)
            crossing = &(*crossing)->next;
        if (!*crossing) {
            *crossing = NEW(rewriter->scratch, Crossing);
            (*crossing)->jump = jump;
        }
    }
    ir_emit(rewriter->builder, arrives ? jump->op : IR_EXIT, NULL, 0, rewriter->operands.items,
            rewriter->operands.count);
}

static void copy_jump(Limiter *limiter, IrValue at) {
    Rewriter *rewriter = &limiter->rewriter;
    IrValue label = rewriter->outline[at].label;
    const IrValue *operands = opt_read(rewriter, at);
    if (is_near(limiter, rewriter->code[at].op, label, ir_operand(&rewriter->source, at, 0))) {
        opt_write(rewriter, at, NULL);
        return;
    }
    FarJump *jump = *far_jump_of(limiter, at);
    ir_store(rewriter->builder, jump->variables[0], ir_constant_bool(rewriter->module, true));
    for (uint32_t i = 1; i <= jump->value_count; i++)
        ir_store(rewriter->builder, jump->variables[i], operands[i]);
    carry_on(limiter, jump, label);
}

static void test_flags(Limiter *limiter, IrValue label, bool is_last_certain) {
    IrBuilder *builder = limiter->rewriter.builder;
    IrValue around = limiter->rewriter.outline[label].label;
    for (const Crossing *at = limiter->constructs[label].crossings; at; at = at->next) {
        bool is_tested = at->next || !is_last_certain;
        if (is_tested)
            ir_if(builder, ir_load(builder, at->jump->variables[0]), IR_HINT_NONE);
        carry_on(limiter, at->jump, around);
        if (is_tested)
            ir_end(builder);
    }
}

static IrValue open_wrapper(const Limiter *limiter) {
    IrBuilder *builder = limiter->rewriter.builder;
    if (limiter->keeps_blocks)
        return ir_block(builder);
    IrValue label = ir_switch(builder, ir_constant_u32(limiter->rewriter.module, 0), IR_HINT_NONE);
    ir_case(builder, NULL, 0, true);
    return label;
}

// Copies a bracket with its merges, and returns what follows.
static IrValue copy_bracket(Limiter *limiter, IrValue bracket) {
    Rewriter *rewriter = &limiter->rewriter;
    IrBuilder *builder = rewriter->builder;
    IrOp op = rewriter->code[bracket].op;
    IrValue label =
        ir_op_rows[op].effects & IR_EFFECT_OPENS ? bracket : rewriter->outline[bracket].label;
    Construct *construct = &limiter->constructs[label];
    bool is_wrapped = rewriter->code[label].op == IR_IF && construct->is_breakable;
    IrValue wrapper = IR_NONE, after = opt_skip_merges(&rewriter->source, bracket);
    opt_read(rewriter, bracket);
    if (op == IR_BLOCK || (op == IR_IF && is_wrapped))
        wrapper = open_wrapper(limiter);
    if (op != IR_BLOCK)
        opt_write(rewriter, bracket, NULL);
    if (wrapper)
        rewriter->map[label] = wrapper;
    if (op == IR_END && is_wrapped)
        ir_end(builder);
    for (IrValue at = bracket + 1; at < after; at++)
        opt_copy(rewriter, at);

    if (op == IR_END) {
        test_flags(limiter, label, rewriter->code[after].op == IR_UNREACHABLE);
    } else if (op != IR_CONTINUING) {
        declare_variables(rewriter, construct->far_exit);
        declare_variables(rewriter, construct->far_continue);
    }
    return after;
}

static bool needs_limiting(Job *job, const IrFunction *function) {
    if (function->code.count == 0)
        return false;
    const Outline *outline = opt_outline(job, function);
    Words landmarks = opt_landmarks(job, function);
    bool found = false;
    for (uint32_t i = 0; i < landmarks.count && !found; i++) {
        IrValue at = landmarks.items[i];
        IrOp op = function->code.items[at].op;
        found = op == IR_BLOCK;
        if (op != IR_EXIT && op != IR_CONTINUE)
            continue;
        IrValue target = ir_operand(function, at, 0), label = outline[at].label;
        found = label != target && function->code.items[target].op == IR_IF;
        for (; label != target && !found; label = outline[label].label)
            found = function->code.items[label].op == IR_LOOP ||
                    (function->code.items[label].op == IR_SWITCH && op == IR_EXIT);
    }
    return found;
}

static bool has_far_jump(Optimiser *optimiser, const IrFunction *function) {
    Limiter limiter = {0};
    opt_begin_reading(&limiter.rewriter, optimiser, NULL, function);
    look_ahead(&limiter);
    arena_rewind(limiter.rewriter.scratch, limiter.rewriter.mark);
    return limiter.has_flags;
}

static void touch_blocks_and_jumps(Rewriter *rewriter) {
    for (uint32_t i = 0; i < rewriter->landmarks.count; i++) {
        IrValue at = rewriter->landmarks.items[i];
        IrOp op = rewriter->code[at].op;
        if (op == IR_BLOCK ||
            (ir_op_is(op, IR_CLASS_JUMP) && opt_departs(&rewriter->source, rewriter->outline, at)))
            opt_touch(rewriter, at);
    }
}

static void limit_function(Optimiser *optimiser, IrFunction *function, bool keeps_blocks) {
    Limiter limiter = {.keeps_blocks = keeps_blocks};
    Rewriter *rewriter = &limiter.rewriter;
    opt_begin_rewrite(rewriter, optimiser, function);
    look_ahead(&limiter);
    touch_blocks_and_jumps(rewriter);
    uint32_t count = rewriter->source.code.count;
    for (IrValue at = 1; (at = opt_copy_untouched(rewriter, at, count)) < count;) {
        IrOp op = rewriter->code[at].op;
        if (ir_op_is(op, IR_CLASS_BRACKET))
            at = copy_bracket(&limiter, at);
        else if (op == IR_EXIT || op == IR_CONTINUE)
            copy_jump(&limiter, at++);
        else
            opt_copy_lightly(rewriter, at++);
    }
    opt_finish_rewrite(rewriter, "limiting exits");
    if (!limiter.has_flags)
        return;
    opt_promote_variables(optimiser, function);
    opt_copy_function(optimiser, function, IR_NOTHING, "simplifying flags");
    opt_remove_dead_code(optimiser, function);
}

void legalise_limit_exits(IrModule *module) {
    Optimiser optimiser = {.module = module, .job = module->job};
    for (uint32_t i = 0; i < module->functions.count; i++)
        if (needs_limiting(module->job, module->functions.items[i]))
            limit_function(&optimiser, module->functions.items[i], false);
}

void legalise_limit_far_jumps(IrModule *module) {
    Optimiser optimiser = {.module = module, .job = module->job};
    for (uint32_t i = 0; i < module->functions.count; i++)
        if (needs_limiting(module->job, module->functions.items[i]) &&
            has_far_jump(&optimiser, module->functions.items[i]))
            limit_function(&optimiser, module->functions.items[i], true);
}
