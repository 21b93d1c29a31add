// Writes back only the members of a ray's payload that the shader may have changed.
//
// Lowering loads the whole payload on entry, and stores the whole of it wherever the shader ends.
// Nothing else touches it, so a member that is still what was loaded can stay where it is.
#include "opt/rewrite.h"

static bool is_incoming(const IrModule *module, IrValue pointer) {
    if (!ir_is_global(pointer))
        return false;
    IrSpace space = ir_global(module, pointer)->space;
    return space == IR_SPACE_INCOMING_RAY_PAYLOAD || space == IR_SPACE_INCOMING_CALLABLE_DATA;
}

// The one load of the payload, if all its other uses are stores that end the shader; else IR_NONE.
static IrValue find_load(const IrModule *module, const IrFunction *function) {
    IrValue load = IR_NONE;
    for (IrValue at = 1; at < function->code.count; at++) {
        const IrInstruction *instruction = &function->code.items[at];
        for (uint32_t i = 0; i < instruction->operand_count; i++) {
            if (!is_incoming(module, ir_operand(function, at, i)))
                continue;
            IrOp next = ir_op_of(function, ir_skip_notes(function, at + 1));
            bool is_last = next == IR_RETURN || next == IR_IGNORE_HIT || next == IR_ACCEPT_HIT;
            if (instruction->op == IR_LOAD && !load)
                load = at;
            else if (instruction->op != IR_STORE || !is_last || !load ||
                     ir_operand(function, at, 0) != ir_operand(function, load, 0))
                return IR_NONE;
        }
    }
    return load;
}

static void store_changes(IrBuilder *builder, IrValue pointer, IrValue value, IrValue original) {
    if (value == original)
        return;
    const IrType *type = ir_type_of(builder, value);
    IrOp op = ir_op_of(builder->function, value);
    if (type->kind != IR_TYPE_STRUCT || (op != IR_CONSTRUCT && op != IR_INSERT)) {
        ir_store(builder, pointer, value);
        return;
    }
    job_descend(builder->module->job, builder->loc);
    for (uint32_t i = 0; i < type->count; i++) {
        IrValue member = ir_access(builder, pointer, ir_constant_u32(builder->module, i));
        IrValue part = ir_extract(builder, value, i);
        store_changes(builder, member, part, ir_extract(builder, original, i));
    }
    job_ascend(builder->module->job);
}

void opt_trim_payload(Optimiser *optimiser, IrFunction *function) {
    IrValue load = optimiser->module->options->stage == STAGE_LIBRARY
                       ? find_load(optimiser->module, function)
                       : IR_NONE;
    if (!load)
        return;
    Rewriter rewriter;
    opt_begin_rewrite(&rewriter, optimiser, function);
    for (IrValue at = 1; at < rewriter.source.code.count; at++) {
        const IrValue *operands = opt_read(&rewriter, at);
        if (rewriter.code[at].op == IR_STORE && is_incoming(rewriter.module, operands[0]))
            store_changes(rewriter.builder, operands[0], operands[1], rewriter.map[load]);
        else
            opt_write(&rewriter, at, rewriter.code[at].type);
    }
    opt_finish_rewrite(&rewriter, "trimming the payload");
    opt_remove_dead_code(optimiser, function);
}
