// Traces the operand of each interpolation op back to the input that it was loaded from. Where the
// operand was swizzled or converted on the way, the same is done to the interpolated input.
#include "opt/rewrite.h"

enum { MAX_STEPS = 64, MAX_OPERANDS = 4 };

typedef struct Tracer {
    IrBuilder *builder;
    IrOp op;
    IrValue argument;   // the sample, offset or vertex
    Map *vertex_arrays; // from an input to its replacement
    uint32_t steps;
    bool has_failed;
} Tracer;

// For Vulkan, an input that is read at its vertices is replaced by an array of the three.
static IrValue vertices_of(IrModule *module, Map *vertex_arrays, IrGlobal *input) {
    IrValue known = map_get(vertex_arrays, input->value);
    if (known)
        return known;
    IrGlobal *array = ir_new_global(module, IR_SPACE_INPUT, ir_array_type(module, input->type, 3),
                                    input->name, input->loc);
    array->io = input->io;
    array->decorations = input->decorations;
    array->io.interpolation |= IR_INTERPOLATE_PER_VERTEX;
    // Being flat now changes nothing. Vulkan asks it of integers, and dxc states it as it is
    // written.
    if ((input->flags & IR_GLOBAL_INHERITS_INTERPOLATION) &&
        ir_scalar_is_float(ir_innermost(input->type)->scalar) &&
        ir_innermost(input->type)->scalar != IR_F64)
        array->io.interpolation &= ~(uint32_t)IR_INTERPOLATE_FLAT;
    input->flags &= ~(uint32_t)IR_GLOBAL_KEEP;
    for (uint32_t i = 0; i < module->entry_points.count; i++) {
        IrEntryPoint *entry = module->entry_points.items[i];
        for (uint32_t j = 0; j < entry->interface.count; j++)
            if (entry->interface.items[j] == input)
                entry->interface.items[j] = array;
    }
    map_put(&module->job->arena, vertex_arrays, input->value, array->value);
    return array->value;
}

// Any other read of such an input gets the provoking vertex, as a flat input would. As in dxc, all
// of the shader's `nointerpolation` inputs become such arrays once one does.
static void read_first_vertices(Optimiser *optimiser, IrFunction *function, Map *vertex_arrays) {
    for (uint32_t i = 0; i < function->operands.count; i++) {
        IrValue value = function->operands.items[i];
        IrGlobal *input = ir_is_global(value) ? ir_global(optimiser->module, value) : NULL;
        if (input && (input->flags & IR_GLOBAL_NOINTERPOLATION) &&
            input->io.location != IR_UNASSIGNED)
            vertices_of(optimiser->module, vertex_arrays, input);
    }
    Rewriter rewriter;
    opt_begin_rewrite(&rewriter, optimiser, function);
    for (IrValue at = 1; at < rewriter.source.code.count; at++) {
        IrValue *operands = opt_read(&rewriter, at);
        IrValue array = rewriter.operands.count > 0 ? map_get(vertex_arrays, operands[0]) : IR_NONE;
        if (array)
            operands[0] = ir_access(rewriter.builder, array, ir_constant_u32(rewriter.module, 0));
        opt_write(&rewriter, at, rewriter.code[at].type);
    }
    opt_finish_rewrite(&rewriter, "reading first vertices");
}

// The same path into the input, but from the chosen vertex.
static IrValue at_vertex(Tracer *tracer, IrValue pointer) {
    IrBuilder *builder = tracer->builder;
    if (ir_is_global(pointer))
        return ir_access(builder,
                         vertices_of(builder->module, tracer->vertex_arrays,
                                     ir_global(builder->module, pointer)),
                         tracer->argument);
    IrValue index = ir_operand(builder->function, pointer, 1);
    return ir_access(builder, at_vertex(tracer, ir_operand(builder->function, pointer, 0)), index);
}

static IrValue interpolate(Tracer *tracer, IrValue pointer) {
    IrBuilder *builder = tracer->builder;
    if (tracer->op == IR_INPUT_AT_VERTEX &&
        builder->module->options->target->optimiser.vertex_inputs_are_arrays) {
        const IrGlobal *input = ir_root_global(builder->module, builder->function, pointer);
        tracer->has_failed |=
            !(input->io.interpolation & IR_INTERPOLATE_FLAT) || input->io.location == IR_UNASSIGNED;
        return ir_load(builder, tracer->has_failed ? pointer : at_vertex(tracer, pointer));
    }
    return ir_emit(builder, tracer->op, ir_type_of(builder, pointer)->element, 0,
                   (const IrValue[]){pointer, tracer->argument},
                   ir_op_rows[tracer->op].operand_count);
}

// The pointer into an input that the value is a load of, or IR_NONE.
static IrValue input_of(IrBuilder *builder, IrValue value) {
    IrOp op = ir_op_of(builder->function, value);
    IrValue first = op == IR_LOAD || op == IR_EXTRACT ? ir_operand(builder->function, value, 0) : 0;
    if (op == IR_LOAD)
        return ir_type_of(builder, first)->space == IR_SPACE_INPUT ? first : IR_NONE;
    if (op != IR_EXTRACT || ir_type_of(builder, first)->kind != IR_TYPE_MATRIX)
        return IR_NONE;
    IrValue column = ir_constant_u32(builder->module, builder->function->code.items[value].imm);
    IrValue matrix = input_of(builder, first);
    return matrix ? ir_access(builder, matrix, column) : IR_NONE;
}

static IrValue trace(Tracer *tracer, IrValue value) {
    IrBuilder *builder = tracer->builder;
    if (ir_is_constant(value))
        return value;
    IrInstruction made = builder->function->code.items[value];
    IrValue input = ir_is_lanes(made.type) ? input_of(builder, value) : IR_NONE;
    if (input)
        return interpolate(tracer, input);
    bool moves_lanes = ir_op_is(made.op, IR_CLASS_COMPOSITE) || made.op == IR_EXTRACT_LANE ||
                       made.op == IR_CONVERT || made.op == IR_BITCAST;
    if (!moves_lanes || made.operand_count > MAX_OPERANDS || ++tracer->steps > MAX_STEPS) {
        tracer->has_failed = true;
        return value;
    }
    IrValue operands[MAX_OPERANDS];
    for (uint32_t i = 0; i < made.operand_count; i++) {
        operands[i] = ir_operand(builder->function, value, i);
        if (made.op != IR_EXTRACT_LANE || i == 0)
            operands[i] = trace(tracer, operands[i]);
    }
    return ir_emit(builder, made.op, made.type, made.imm, operands, made.operand_count);
}

void opt_trace_interpolation(Optimiser *optimiser, IrFunction *function) {
    if (!opt_uses_class(function, IR_CLASS_INTERPOLATION))
        return;
    opt_remove_dead_code(optimiser, function);
    Map vertex_arrays = {0};
    Rewriter rewriter;
    opt_begin_rewrite(&rewriter, optimiser, function);
    for (IrValue at = 1; at < rewriter.source.code.count; at++) {
        IrOp op = rewriter.code[at].op;
        const IrValue *operands = opt_read(&rewriter, at);
        if (!ir_op_is(op, IR_CLASS_INTERPOLATION) ||
            ir_type_of(rewriter.builder, operands[0])->kind == IR_TYPE_POINTER) {
            opt_write(&rewriter, at, rewriter.code[at].type);
            continue;
        }
        Tracer tracer = {.builder = rewriter.builder,
                         .op = op,
                         .vertex_arrays = &vertex_arrays,
                         .argument = operands[rewriter.operands.count - 1]};
        rewriter.map[at] = trace(&tracer, operands[0]);
        if (tracer.has_failed)
            job_error(optimiser->job, rewriter.code[at].loc,
                      "this attribute must come straight from %s input of the pixel shader",
                      op == IR_INPUT_AT_VERTEX ? "a 'nointerpolation'" : "an");
    }
    opt_finish_rewrite(&rewriter, "tracing interpolation");
    if (vertex_arrays.count > 0)
        read_first_vertices(optimiser, function, &vertex_arrays);
    opt_remove_dead_code(optimiser, function);
}
