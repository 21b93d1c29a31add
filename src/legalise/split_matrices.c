// Splits the loads and stores that cover more than one scalar of a matrix that is stored
// transposed.
#include "legalise/legalise.h"
#include "opt/rewrite.h"

static bool holds_transposed(Job *job, const IrType *type) {
    type = ir_innermost(type);
    if (type->kind != IR_TYPE_STRUCT || !type->has_layout)
        return legalise_is_transposed(type);
    bool holds = false;
    job_descend(job, 0);
    for (uint32_t i = 0; i < type->count && !holds; i++)
        holds = holds_transposed(job, type->members[i].type);
    job_ascend(job);
    return holds;
}

// An access through a device address states its alignment, so it is split until that is known.
static bool needs_splitting(const IrBuilder *builder, IrValue pointer, bool is_aligned_part) {
    const IrType *type = ir_type_of(builder, pointer)->element;
    if (ir_op_of(builder->function, pointer) == IR_ACCESS &&
        legalise_is_transposed(
            ir_type_of(builder, ir_operand(builder->function, pointer, 0))->element))
        return true;
    return (is_aligned_part && ir_is_aggregate(type)) ||
           holds_transposed(builder->module->job, type);
}

// Loads, or stores `value` if there is one.
static IrValue move_parts(Rewriter *rewriter, IrValue pointer, IrValue value) {
    IrBuilder *builder = rewriter->builder;
    Job *job = rewriter->module->job;
    const IrType *type = ir_type_of(builder, pointer)->element;
    bool is_aligned = ir_type_of(builder, pointer)->space == IR_SPACE_PHYSICAL;
    if (!needs_splitting(builder, pointer, is_aligned)) {
        uint32_t bits = type->kind == IR_TYPE_POINTER ? 64 : ir_scalar_bits(type->scalar);
        uint32_t alignment = is_aligned ? bits / 8 : 0;
        return value ? IR_EMIT(builder, IR_STORE, NULL, alignment, pointer, value)
                     : IR_EMIT(builder, IR_LOAD, type, alignment, pointer);
    }
    if (builder->function->code.count > OPT_MAX_INSTRUCTIONS || type->count > UINT16_MAX)
        job_fatal(job, builder->loc, "this is too large to copy to or from a buffer at once");
    job_descend(job, builder->loc);
    IrValue *parts = NEW_ARRAY(rewriter->scratch, IrValue, type->count);
    for (uint32_t i = 0; i < type->count; i++) {
        IrValue part = ir_access(builder, pointer, ir_constant_u32(rewriter->module, i));
        parts[i] = move_parts(rewriter, part, value ? ir_extract(builder, value, i) : IR_NONE);
    }
    job_ascend(job);
    return value ? IR_NONE : ir_construct(builder, type, parts, type->count);
}

static void split_in(Optimiser *optimiser, IrFunction *function) {
    Rewriter rewriter;
    opt_begin_rewrite(&rewriter, optimiser, function);
    for (IrValue at = 1; at < rewriter.source.code.count; at++) {
        IrOp op = rewriter.code[at].op;
        const IrValue *operands = opt_read(&rewriter, at);
        if ((op == IR_LOAD || op == IR_STORE) &&
            needs_splitting(rewriter.builder, operands[0], false))
            rewriter.map[at] =
                move_parts(&rewriter, operands[0], op == IR_STORE ? operands[1] : IR_NONE);
        else
            opt_write(&rewriter, at, rewriter.code[at].type);
    }
    opt_finish_rewrite(&rewriter, "splitting matrices");
    opt_remove_dead_code(optimiser, function);
}

void legalise_split_matrices(IrModule *module) {
    bool has_any = false;
    for (uint32_t i = 0; i < module->types.count; i++)
        has_any |= legalise_is_transposed(module->types.items[i]);
    Optimiser optimiser = {.module = module, .job = module->job};
    for (uint32_t i = 0; has_any && i < module->functions.count; i++)
        if (module->functions.items[i]->code.count > 0)
            split_in(&optimiser, module->functions.items[i]);
}
