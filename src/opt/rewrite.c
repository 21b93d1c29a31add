// Copies a function through the builder.
#include "opt/rewrite.h"

#include "ir/verify.h"

void opt_check(const Optimiser *optimiser, const IrFunction *function, const char *pass) {
#ifdef NDEBUG
    (void)optimiser;
    (void)function;
    (void)pass;
#else
    ir_verify_function(optimiser->module, function, pass);
#endif
}

void opt_begin_reading(Rewriter *rewriter, Optimiser *optimiser, IrBuilder *builder,
                       const IrFunction *source) {
    Arena *scratch = &optimiser->job->scratch;
    *rewriter = (Rewriter){.optimiser = optimiser,
                           .module = optimiser->module,
                           .scratch = scratch,
                           .mark = arena_mark(scratch),
                           .builder = builder,
                           .source = *source,
                           .code = source->code.items};
    rewriter->outline = opt_outline(optimiser->job, source);
    rewriter->landmarks = opt_landmarks(optimiser->job, source);
    rewriter->map = NEW_ARRAY(scratch, IrValue, source->code.count);
    vec_reserve(scratch, &rewriter->operands, 16);
    rewriter->is_touched = NEW_ARRAY(scratch, bool, source->code.count);
    for (uint32_t i = 0; i < source->parameter_count; i++)
        rewriter->is_touched[i + 1] = true;
    rewriter->is_touched[source->code.count - 1] = true;
}

void opt_begin_rewrite(Rewriter *rewriter, Optimiser *optimiser, IrFunction *function) {
    opt_begin_reading(rewriter, optimiser, NULL, function);
    rewriter->start = trace_begin(optimiser->job);
    rewriter->builder = NEW(rewriter->scratch, IrBuilder);
    ir_begin(rewriter->builder, optimiser->module, function);
    rewriter->builder->fast_math = optimiser->fast_math;
    for (uint32_t i = 0; i < function->parameter_count; i++)
        rewriter->map[i + 1] = ir_argument(rewriter->builder, i);
}

void opt_finish_rewrite(Rewriter *rewriter, const char *pass) {
    const IrFunction *function = rewriter->builder->function;
    ir_finish(rewriter->builder);
    arena_rewind(rewriter->scratch, rewriter->mark);
    trace_end(rewriter->optimiser->job, rewriter->start, pass, function->loc);
    opt_check(rewriter->optimiser, function, pass);
}

IrValue *opt_read(Rewriter *rewriter, IrValue at) {
    const IrInstruction *instruction = &rewriter->code[at];
    const IrValue *operands = ir_operands(&rewriter->source, instruction);
    rewriter->builder->loc = instruction->loc;
    rewriter->builder->flags = instruction->flags;
    rewriter->operands.count = 0;
    vec_reserve(rewriter->scratch, &rewriter->operands, instruction->operand_count);
    for (uint32_t i = 0; i < instruction->operand_count; i++)
        rewriter->operands.items[i] = opt_mapped(rewriter, operands[i]);
    rewriter->operands.count = instruction->operand_count;
    return rewriter->operands.items;
}

// Whether this is a loop's parameter that always keeps its first value.
static bool is_invariant(const Rewriter *rewriter, IrValue parameter) {
    IrValue loop = rewriter->outline[parameter].next;
    if (rewriter->code[loop].op != IR_LOOP)
        return false;
    IrValue repeat = rewriter->outline[loop].end - 1;
    if (rewriter->code[repeat].op != IR_REPEAT)
        return true;
    IrValue next = ir_operand(&rewriter->source, repeat, 1 + parameter - loop);
    return next == parameter || next == ir_operand(&rewriter->source, parameter, 0);
}

void opt_write(Rewriter *rewriter, IrValue at, const IrType *type) {
    IrBuilder *builder = rewriter->builder;
    const IrInstruction *instruction = &rewriter->code[at];
    const IrValue *operands = rewriter->operands.items;
    uint32_t count = rewriter->operands.count, imm = instruction->imm;
    IrValue *value = &rewriter->map[at];
    switch (instruction->op) {
    case IR_BLOCK:
        *value = ir_block(builder);
        break;
    case IR_IF:
        *value = ir_if(builder, operands[0], imm);
        break;
    case IR_ELSE:
        ir_else(builder);
        break;
    case IR_LOOP:
        *value = ir_loop(builder, imm);
        break;
    case IR_CONTINUING:
        ir_continuing(builder);
        break;
    case IR_SWITCH:
        *value = ir_switch(builder, operands[0], imm);
        break;
    case IR_CASE:
        ir_case(builder, operands, count, imm != 0);
        break;
    case IR_END:
        ir_end(builder);
        break;
    case IR_PARAMETER:
        *value = ir_parameter(builder, type, operands[0]);
        if (is_invariant(rewriter, at))
            *value = operands[0];
        else if (imm && ir_is_instruction(*value) && type == instruction->type)
            builder->function->code.items[*value].imm = imm;
        break;
    case IR_RESULT:
        *value = ir_result(builder, type);
        break;
    case IR_ARGUMENT:
        break;
    default:
        *value = ir_emit(builder, instruction->op, type, imm, operands, count);
    }
}

void opt_copy(Rewriter *rewriter, IrValue at) {
    if (opt_try_copy(rewriter, at))
        return;
    opt_read(rewriter, at);
    opt_write(rewriter, at, rewriter->code[at].type);
}

void opt_copy_lightly(Rewriter *rewriter, IrValue at) {
    IrValue copy = ir_copy_as_it_is(rewriter->builder, &rewriter->source, at, rewriter->map);
    if (copy)
        rewriter->map[at] = copy;
    else
        opt_copy(rewriter, at);
}

// With their merges, and the terminators before them.
static void touch_brackets(Rewriter *rewriter, IrValue label) {
    for (IrValue bracket = label;; bracket = rewriter->outline[bracket].next) {
        IrValue after = opt_skip_merges(&rewriter->source, bracket);
        for (IrValue at = bracket - (bracket != label); at < after; at++)
            rewriter->is_touched[at] = true;
        if (bracket == rewriter->outline[label].end)
            return;
    }
}

void opt_touch(Rewriter *rewriter, IrValue at) {
    bool opens = ir_op_effects(rewriter->code[at].op) & IR_EFFECT_OPENS;
    for (IrValue label = opens ? at : rewriter->outline[at].label;
         label && !rewriter->is_touched[label]; label = rewriter->outline[label].label)
        touch_brackets(rewriter, label);
    rewriter->is_touched[at] = true;
}

IrValue opt_copy_untouched(Rewriter *rewriter, IrValue from, IrValue to) {
    const bool *is_touched = rewriter->is_touched;
    while (from < to && !is_touched[from] && ir_is_reachable(rewriter->builder)) {
        IrCheckpoint checkpoint = ir_checkpoint(rewriter->builder);
        IrValue stop = ir_copy_stretch(rewriter->builder, &rewriter->source, from, to, is_touched,
                                       rewriter->map);
        if (stop == to || is_touched[stop])
            return stop;
        // The builder may fold this one. Once it is touched, the next try stops before it.
        bool is_inside = rewriter->outline[stop].label >= from;
        opt_touch(rewriter, stop);
        if (!is_inside)
            return stop;
        ir_roll_back(rewriter->builder, checkpoint);
    }
    return from;
}

void opt_add_undefined_results(Rewriter *rewriter, IrValue label) {
    for (IrValue at = rewriter->outline[label].end + 1; rewriter->code[at].op == IR_RESULT; at++)
        vec_push(rewriter->scratch, &rewriter->operands,
                 ir_undefined(rewriter->module, rewriter->code[at].type));
}

void opt_copy_function(Optimiser *optimiser, IrFunction *function, IrOp marker, const char *pass) {
    Rewriter rewriter;
    opt_begin_rewrite(&rewriter, optimiser, function);
    for (IrValue at = 1; at < rewriter.source.code.count; at++) {
        if (rewriter.code[at].op == marker)
            rewriter.map[at] = opt_operand(&rewriter, at, 0);
        else
            opt_copy(&rewriter, at);
    }
    opt_finish_rewrite(&rewriter, pass);
}
