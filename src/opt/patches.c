// Reads through a local copy of a patch, or of a geometry shader's vertices. Each member of a
// vertex is an array of its own among the inputs, so the copy is a list of structs made of loads:
//
//     store v, construct(construct(load a[0], load b[0]), construct(load a[1], load b[1]))
//
// Where the list's items differ only in that index, `v[i]` is made as they are, with `i` for it.
// This is for DXIL. On Vulkan it would drop unread members from the interface, which dxc keeps.
#include "opt/rewrite.h"

enum { MAX_DEPTH = 32 };

typedef struct Copy {
    IrValue list; // that the variable is given
    bool is_spoilt;
} Copy;

// A patch constant function reads the output vertices too, and cannot write them.
static bool picks_vertex(const IrModule *module, const IrFunction *function, IrValue value) {
    if (ir_op_of(function, value) != IR_ACCESS || !ir_is_global(ir_operand(function, value, 0)))
        return false;
    const IrGlobal *global = ir_global(module, ir_operand(function, value, 0));
    return (global->space == IR_SPACE_INPUT || global->space == IR_SPACE_OUTPUT) &&
           global->io.rate == IR_RATE_VERTEX;
}

// Whether `value` is made of the vertex as `model` is of the first.
static bool is_alike(const IrModule *module, const IrFunction *function, IrValue model,
                     IrValue value, uint32_t vertex, uint32_t depth) {
    if (!ir_is_instruction(model) || !ir_is_instruction(value))
        return model == value && ir_is_constant(model);
    const IrInstruction *a = &function->code.items[model], *b = &function->code.items[value];
    if (a->op != b->op || a->type != b->type || a->imm != b->imm ||
        a->operand_count != b->operand_count || depth > MAX_DEPTH)
        return false;
    uint64_t index;
    if (picks_vertex(module, function, model))
        return ir_operand(function, model, 0) == ir_operand(function, value, 0) &&
               ir_scalar_constant(module, ir_operand(function, value, 1), &index) &&
               index == vertex;
    if (a->op != IR_CONSTRUCT && a->op != IR_CONVERT && a->op != IR_LOAD && a->op != IR_ACCESS)
        return false;
    for (uint32_t i = 0; i < a->operand_count; i++)
        if (!is_alike(module, function, ir_operand(function, model, i),
                      ir_operand(function, value, i), vertex, depth + 1))
            return false;
    return true;
}

static bool is_list_of_vertices(const IrModule *module, const IrFunction *function, IrValue value) {
    if (ir_op_of(function, value) != IR_CONSTRUCT ||
        function->code.items[value].type->kind != IR_TYPE_ARRAY)
        return false;
    for (uint32_t i = 0; i < function->code.items[value].operand_count; i++)
        if (!is_alike(module, function, ir_operand(function, value, 0),
                      ir_operand(function, value, i), i, 0))
            return false;
    return true;
}

static bool find_copies(const IrModule *module, const IrFunction *function, Copy *copies) {
    bool found = false;
    for (IrValue at = 1; at < function->code.count; at++) {
        const IrInstruction *instruction = &function->code.items[at];
        IrOp op = instruction->op;
        for (uint32_t i = 0; i < instruction->operand_count; i++) {
            IrValue pointer = ir_operand(function, at, i),
                    root = ir_root_pointer(function, pointer);
            if (op == IR_ACCESS || op == IR_LOAD || op == IR_DEBUG_VALUE ||
                ir_op_of(function, root) != IR_VARIABLE)
                continue;
            bool is_filled = op == IR_STORE && pointer == root && !copies[root].list &&
                             is_list_of_vertices(module, function, ir_operand(function, at, 1));
            copies[root].list = is_filled ? ir_operand(function, at, 1) : copies[root].list;
            copies[root].is_spoilt |= !is_filled;
            found |= is_filled;
        }
    }
    return found;
}

static IrValue remake(Rewriter *rewriter, IrValue model, IrValue vertex) {
    const IrFunction *source = &rewriter->source;
    if (!ir_is_instruction(model))
        return model;
    if (picks_vertex(rewriter->module, source, model))
        return ir_access(rewriter->builder, ir_operand(source, model, 0), vertex);
    const IrInstruction *instruction = &rewriter->code[model];
    IrValue *operands = NEW_ARRAY(rewriter->scratch, IrValue, instruction->operand_count);
    for (uint32_t i = 0; i < instruction->operand_count; i++)
        operands[i] = remake(rewriter, ir_operand(source, model, i), vertex);
    return ir_emit(rewriter->builder, instruction->op, instruction->type, instruction->imm,
                   operands, instruction->operand_count);
}

// The same part, of a new variable that holds the one vertex. Promotion then removes that.
static IrValue rebase(Rewriter *rewriter, IrValue pointer, IrValue list) {
    IrValue whole = ir_operand(&rewriter->source, pointer, 0);
    IrValue index = opt_operand(rewriter, pointer, 1);
    if (rewriter->code[whole].op != IR_VARIABLE)
        return ir_access(rewriter->builder, rebase(rewriter, whole, list), index);
    IrValue vertex = remake(rewriter, ir_operand(&rewriter->source, list, 0), index);
    IrValue variable = ir_variable(rewriter->builder, ir_type_of(rewriter->builder, vertex), 0);
    ir_store(rewriter->builder, variable, vertex);
    return variable;
}

static void forward(Optimiser *optimiser, IrFunction *function, const Copy *copies) {
    Rewriter rewriter;
    opt_begin_rewrite(&rewriter, optimiser, function);
    const IrFunction *source = &rewriter.source;
    for (IrValue at = 1; at < source->code.count; at++) {
        opt_read(&rewriter, at);
        IrValue pointer = rewriter.code[at].op == IR_LOAD ? ir_operand(source, at, 0) : IR_NONE;
        IrValue root = ir_root_pointer(source, pointer);
        if (root != pointer && ir_op_of(source, root) == IR_VARIABLE && copies[root].list &&
            !copies[root].is_spoilt)
            rewriter.map[at] =
                ir_load(rewriter.builder, rebase(&rewriter, pointer, copies[root].list));
        else
            opt_write(&rewriter, at, rewriter.code[at].type);
    }
    opt_finish_rewrite(&rewriter, "forwarding patches");
}

static bool takes_vertices(const IrModule *module) {
    for (uint32_t i = 0; i < module->entry_points.count; i++) {
        Stage stage = module->entry_points.items[i]->stage;
        if (stage == STAGE_HULL || stage == STAGE_DOMAIN || stage == STAGE_GEOMETRY)
            return true;
    }
    return false;
}

void opt_forward_patches(Optimiser *optimiser, IrFunction *function) {
    if (!optimiser->module->options->target->optimiser.reads_patches_in_place ||
        !takes_vertices(optimiser->module))
        return;
    Arena *scratch = &optimiser->job->scratch;
    ArenaMark mark = arena_mark(scratch);
    Copy *copies = NEW_ARRAY(scratch, Copy, function->code.count);
    if (find_copies(optimiser->module, function, copies)) {
        forward(optimiser, function, copies);
        opt_promote_variables(optimiser, function);
    }
    arena_rewind(scratch, mark);
}
