// Reads through a local copy of what cannot change: `Light l[256] = cb.lights; l[i]` becomes
// `cb.lights[i]`, and a copy of a constant becomes a constant table. Promotion cannot do this, as
// the indices are not constants. The copy itself is then dead.
#include "opt/rewrite.h"

typedef struct Copy {
    IrValue region; // of the variable
    IrValue origin; // a constant, or a pointer to read-only memory
    bool is_read, is_spoilt;
} Copy;

static IrValue origin_of(const IrModule *module, const IrFunction *function, IrValue value) {
    if (ir_is_constant(value))
        return ir_constant(module, value)->type->has_handles ? IR_NONE : value;
    if (ir_op_of(function, value) == IR_REPACK)
        value = ir_operand(function, value, 0);
    if (ir_op_of(function, value) != IR_LOAD)
        return IR_NONE;
    IrValue pointer = ir_operand(function, value, 0);
    return ir_is_read_only(module, function, pointer) ? pointer : IR_NONE;
}

static void note_uses(const IrModule *module, const IrFunction *function, Copy *copies, IrValue at,
                      IrValue region) {
    const IrInstruction *instruction = &function->code.items[at];
    if (instruction->op == IR_ACCESS || instruction->op == IR_DEBUG_VALUE)
        return;
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        IrValue pointer = ir_operand(function, at, i), root = ir_root_pointer(function, pointer);
        if (ir_op_of(function, root) != IR_VARIABLE)
            continue;
        Copy *copy = &copies[root];
        if (instruction->op == IR_LOAD)
            copy->is_read = true;
        else if (instruction->op == IR_STORE && pointer == root && region == copy->region &&
                 !copy->origin)
            copy->origin = origin_of(module, function, ir_operand(function, at, 1));
        else
            copy->is_spoilt = true;
        copy->is_spoilt |= !copy->origin;
    }
}

static bool find_copies(const IrModule *module, const IrFunction *function, Copy *copies) {
    const Outline *outline = opt_outline(module->job, function);
    IrValue region = IR_NONE;
    for (IrValue at = 1; at < function->code.count; at++) {
        IrOp op = function->code.items[at].op;
        copies[at].region = region;
        if (op == IR_END)
            region = copies[outline[at].label].region;
        else if (opt_starts_region(op))
            region = at;
        else
            note_uses(module, function, copies, at, region);
    }
    for (IrValue at = 1; at < function->code.count; at++)
        if (copies[at].is_read && !copies[at].is_spoilt)
            return true;
    return false;
}

static IrValue table_of(Optimiser *optimiser, IrValue constant, const IrInstruction *variable) {
    IrValue table = map_get(&optimiser->tables, constant);
    if (table)
        return table;
    IrGlobal *global = ir_new_global(optimiser->module, IR_SPACE_PRIVATE, variable->type->element,
                                     variable->imm, variable->loc);
    global->initialiser = constant;
    global->flags = IR_GLOBAL_CONSTANT;
    map_put(&optimiser->job->arena, &optimiser->tables, constant, global->value);
    return global->value;
}

// The same path as `pointer` takes from its variable, from the origin.
static IrValue rebase(Rewriter *rewriter, IrValue pointer, IrValue origin) {
    if (rewriter->code[pointer].op == IR_VARIABLE)
        return ir_is_constant(origin)
                   ? table_of(rewriter->optimiser, origin, &rewriter->code[pointer])
                   : opt_mapped(rewriter, origin);
    job_descend(rewriter->module->job, rewriter->builder->loc);
    IrValue base = rebase(rewriter, ir_operand(&rewriter->source, pointer, 0), origin);
    job_ascend(rewriter->module->job);
    return ir_access(rewriter->builder, base, opt_operand(rewriter, pointer, 1));
}

static void forward(Optimiser *optimiser, IrFunction *function, const Copy *copies) {
    Rewriter rewriter;
    opt_begin_rewrite(&rewriter, optimiser, function);
    const IrFunction *source = &rewriter.source;
    for (IrValue at = 1; at < source->code.count; at++) {
        opt_read(&rewriter, at);
        IrValue pointer = rewriter.code[at].op == IR_LOAD ? ir_operand(source, at, 0) : IR_NONE;
        IrValue root = ir_root_pointer(source, pointer);
        if (ir_op_of(source, root) != IR_VARIABLE || copies[root].is_spoilt) {
            opt_write(&rewriter, at, rewriter.code[at].type);
            continue;
        }
        IrValue value = ir_load(rewriter.builder, rebase(&rewriter, pointer, copies[root].origin));
        rewriter.map[at] = ir_repack(rewriter.builder, value, rewriter.code[at].type);
    }
    opt_finish_rewrite(&rewriter, "forwarding copies");
}

bool opt_forward_copies(Optimiser *optimiser, IrFunction *function) {
    if (!opt_uses_op(function, IR_VARIABLE))
        return false;
    Arena *scratch = &optimiser->job->scratch;
    ArenaMark mark = arena_mark(scratch);
    Copy *copies = NEW_ARRAY(scratch, Copy, function->code.count);
    bool found = find_copies(optimiser->module, function, copies);
    if (found)
        forward(optimiser, function, copies);
    arena_rewind(scratch, mark);
    return found;
}
