// Gives each groupshared array one dimension, as it has in DXIL:
//
//     tile[y + 1][x + 2]      tile[(y * WIDTH + x) + (WIDTH + 2)]
//
// Neighbouring elements, and all arrays of one shape, then share the register of one address, and a
// driver makes the rest an instruction's offset. An array that code loads or stores whole, or by
// the row, stays as it is.
#include "legalise/legalise.h"
#include "opt/rewrite.h"

enum { MAX_ELEMENTS = 1 << 20 };

typedef struct Flattener {
    Optimiser optimiser;
    IrGlobal **flat; // by a global's index: what is to replace it, or null
    Rewriter rewriter;
    // A pointer to a row is mapped to the part of the row's number that varies. This is the rest.
    uint32_t *offsets;
} Flattener;

// 0 if the global is not one to flatten.
static uint32_t count_elements(const IrGlobal *global) {
    const IrType *type = global->type;
    if (global->space != IR_SPACE_WORKGROUP || global->decorations.count > 0 ||
        type->kind != IR_TYPE_ARRAY || type->element->kind != IR_TYPE_ARRAY)
        return 0;
    uint64_t count = 1;
    for (; type->kind == IR_TYPE_ARRAY; type = type->element) {
        count *= type->count;
        if (type->count_constant || count > MAX_ELEMENTS)
            return 0;
    }
    return (uint32_t)count;
}

// Where the replacement is kept, if the value points to a whole global array or to a row of one.
static IrGlobal **flat_of_row(const Flattener *flattener, const IrFunction *function,
                              IrValue value) {
    for (; ir_op_of(function, value) == IR_ACCESS; value = ir_operand(function, value, 0))
        if (function->code.items[value].type->element->kind != IR_TYPE_ARRAY)
            return NULL;
    IrGlobal **flat = ir_is_global(value) ? &flattener->flat[ir_value_index(value)] : NULL;
    return flat && *flat ? flat : NULL;
}

static void keep_arrays_used_whole(Flattener *flattener, const IrFunction *function) {
    for (IrValue at = 1; at < function->code.count; at++) {
        const IrInstruction *instruction = &function->code.items[at];
        if (instruction->op == IR_ACCESS || instruction->op == IR_DEBUG_VALUE)
            continue;
        for (uint32_t i = 0; i < instruction->operand_count; i++) {
            IrGlobal **flat = flat_of_row(flattener, function, ir_operand(function, at, i));
            if (flat)
                *flat = NULL;
        }
    }
}

// Returns an index without its constant term, which it adds to `*offset`.
static IrValue split_index(Rewriter *rewriter, IrValue index, uint32_t *offset) {
    const IrFunction *source = &rewriter->source;
    bool is_lane = ir_op_of(source, index) == IR_EXTRACT;
    IrValue sum = is_lane ? ir_operand(source, index, 0) : index;
    if (ir_op_of(source, sum) != IR_ADD || ir_scalar_bits(rewriter->code[sum].type->scalar) != 32)
        return opt_mapped(rewriter, index);
    IrValue rest = opt_operand(rewriter, sum, 0), term = opt_operand(rewriter, sum, 1);
    if (is_lane) {
        rest = ir_extract(rewriter->builder, rest, rewriter->code[index].imm);
        term = ir_extract(rewriter->builder, term, rewriter->code[index].imm);
    }
    uint64_t bits = 0;
    if (!ir_scalar_constant(rewriter->module, term, &bits))
        return opt_mapped(rewriter, index);
    *offset += (uint32_t)bits;
    return rest;
}

static IrValue flatten_access(Flattener *flattener, IrValue at, const IrGlobal *flat) {
    Rewriter *rewriter = &flattener->rewriter;
    IrBuilder *builder = rewriter->builder;
    uint32_t *offset = &flattener->offsets[at];
    IrValue row = ir_operand(&rewriter->source, at, 0), row_number = opt_read(rewriter, at)[0];
    IrValue index = split_index(rewriter, ir_operand(&rewriter->source, at, 1), offset);
    index = ir_convert(builder, index, IR_U32);
    if (!ir_is_global(row)) {
        uint32_t width = rewriter->code[row].type->element->count;
        IrValue start =
            ir_binary(builder, IR_MULTIPLY, row_number, ir_constant_u32(rewriter->module, width));
        index = ir_binary(builder, IR_ADD, start, index);
        *offset += flattener->offsets[row] * width;
    }
    if (rewriter->code[at].type->element->kind == IR_TYPE_ARRAY)
        return index;
    index = ir_binary(builder, IR_ADD, index, ir_constant_u32(rewriter->module, *offset));
    return ir_access(builder, flat->value, index);
}

static void flatten_in(Flattener *flattener, IrFunction *function) {
    Rewriter *rewriter = &flattener->rewriter;
    opt_begin_rewrite(rewriter, &flattener->optimiser, function);
    const IrFunction *source = &rewriter->source;
    flattener->offsets = NEW_ARRAY(rewriter->scratch, uint32_t, source->code.count);
    for (IrValue at = 1; at < source->code.count; at++) {
        IrOp op = rewriter->code[at].op;
        IrGlobal **flat = op == IR_ACCESS || op == IR_DEBUG_VALUE
                              ? flat_of_row(flattener, source, ir_operand(source, at, 0))
                              : NULL;
        if (!flat) {
            opt_copy_lightly(rewriter, at);
        } else if (op == IR_ACCESS) {
            rewriter->map[at] = flatten_access(flattener, at, *flat);
        } else {
            opt_read(rewriter, at)[0] = ir_unknown_value(rewriter->module);
            opt_write(rewriter, at, NULL);
        }
    }
    opt_finish_rewrite(rewriter, "flattening groupshared arrays");
    opt_remove_dead_code(&flattener->optimiser, function);
}

void legalise_flatten_groupshared(IrModule *module) {
    Flattener flattener = {.optimiser = {.module = module, .job = module->job}};
    for (uint32_t i = 0, global_count = module->globals.count; i < global_count; i++) {
        const IrGlobal *global = module->globals.items[i];
        uint32_t count = count_elements(global);
        if (count == 0)
            continue;
        if (!flattener.flat)
            flattener.flat = NEW_ARRAY(&module->job->arena, IrGlobal *, global_count);
        const IrType *type = ir_array_type(module, ir_innermost(global->type), count);
        flattener.flat[i] = ir_new_global(module, global->space, type, global->name, global->loc);
    }
    for (uint32_t i = 0; flattener.flat && i < module->functions.count; i++)
        keep_arrays_used_whole(&flattener, module->functions.items[i]);
    for (uint32_t i = 0; flattener.flat && i < module->functions.count; i++)
        if (module->functions.items[i]->code.count > 0)
            flatten_in(&flattener, module->functions.items[i]);
}
