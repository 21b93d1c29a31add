// Intrinsic calls: evaluating their arguments, and those that control or synchronise threads.
#include "hlsl/lower/intrinsic.h"
#include "hlsl/lower/call.h"
#include "hlsl/lower/code.h"

static IrValue (*const handlers[])(Lowering *, const Invocation *) = {
#define HANDLER(id, function) function,
#include "hlsl/sema/handlers.def"
#undef HANDLER
};

IrValue lower_intrinsic(Lowering *l, const Expr *expr) {
    const Call *call = expr->call;
    const Intrinsic *row = call->intrinsic;
    Invocation invocation = {.row = row, .call = call, .type = expr->type, .count = call->count};
    if (call->object != NULL && type_is_resource(call->object->type))
        invocation.handle = lower_handle(l, call->object);
    else if (call->object != NULL)
        invocation.object = lower_place(l, call->object);
    invocation.values = NEW_ARRAY(l->arena, IrValue, call->count);
    Place *places = NULL;
    bool is_backwards = evaluates_backwards(l, call);
    for (uint32_t step = 0; step < call->count; step++) {
        uint32_t i = is_backwards ? call->count - 1 - step : step;
        if (!pattern_is_place((Pattern)call->patterns[i])) {
            invocation.values[i] = lower_expr(l, call->arguments[i]);
            continue;
        }
        if (places == NULL)
            invocation.places = places = NEW_ARRAY(l->arena, Place, call->count);
        places[i] = lower_place(l, call->arguments[i]);
    }
    l->b->loc = expr->loc;
    if (row->model > l->options->shader_model &&
        (l->target->code.checks_shader_model || row->handler == HANDLER_BARRIER))
        return error_if_reached(l, expr->type, "'%s' needs shader model 6.%d", row->name,
                                row->model % 10);
    return handlers[row->handler](l, &invocation);
}

IrValue lower_as_op(Lowering *l, const Invocation *call) {
    IrValue value = ir_emit(l->b, (IrOp)call->row->op, value_type(l, call->type), call->row->imm,
                            call->values, call->count);
    return call->type->kind == TYPE_VOID ? IR_NONE : value;
}

IrValue lower_each_row(Lowering *l, const Invocation *call) {
    IrOp op = (IrOp)call->row->op;
    if (op == IR_ABS && scalar_is_unsigned(call->type->scalar))
        return call->values[0];
    if (op == IR_BITCAST &&
        scalar_to_ir(argument_type(call, 0)->scalar) == scalar_to_ir(call->type->scalar))
        return call->values[0];
    return map_rows(l, op, value_type(l, call->type), call->row->imm, call->values, call->count);
}

IrValue lower_identity(Lowering *l, const Invocation *call) {
    (void)l;
    return call->count > 0 ? call->values[0] : IR_NONE;
}

IrValue lower_unimplemented(Lowering *l, const Invocation *call) {
    return error_if_reached(l, call->type, "'%s' is not implemented", call->row->name);
}

IrValue lower_clip(Lowering *l, const Invocation *call) {
    const Type *type = argument_type(call, 0),
               *tests = type_with_scalar(l->types, type, SCALAR_BOOL);
    IrValue negative = apply_operator(l, IR_LESS, tests, call->values[0], zero_of(l, type));
    ir_if(l->b, reduce_bools(l, IR_ANY, negative), IR_HINT_NONE);
    ir_emit(l->b, IR_DISCARD, NULL, 0, NULL, 0);
    ir_end(l->b);
    return IR_NONE;
}

// Shader model 6.8's Barrier(memory or resource, semantics).
IrValue lower_barrier(Lowering *l, const Invocation *call) {
    enum { UAV_MEMORY = 1, GROUP_SHARED_MEMORY = 2, ALL_MEMORY = 15 };
    enum { GROUP_SYNC = 1, GROUP_SCOPE = 2, DEVICE_SCOPE = 4, REORDER_SCOPE = 8 };
    uint64_t memory = UAV_MEMORY, semantics = 0;
    if ((!type_is_resource(argument_type(call, 0)) &&
         !ir_scalar_constant(l->module, call->values[0], &memory)) ||
        !ir_scalar_constant(l->module, call->values[1], &semantics) || memory > ALL_MEMORY ||
        semantics > (GROUP_SYNC | GROUP_SCOPE | DEVICE_SCOPE | REORDER_SCOPE))
        return lowering_error(l, call->type,
                              "Barrier takes constant flags for its memory and its semantics");
    if ((semantics & REORDER_SCOPE) && !l->target->code.reorders_threads)
        return lowering_error(l, call->type, "%s has no REORDER_SCOPE", l->target->name);
    Stage stage = l->options->stage;
    bool has_group = stage_has(stage, STAGE_HAS_GROUP) || stage == STAGE_LIBRARY;
    if (!has_group && memory == ALL_MEMORY)
        memory = UAV_MEMORY;
    if (!has_group && ((memory & GROUP_SHARED_MEMORY) || (semantics & (GROUP_SYNC | GROUP_SCOPE))))
        return error_if_reached(l, call->type,
                                "this stage has no thread group for a barrier to act on");
    bool is_scoped = semantics & (GROUP_SCOPE | DEVICE_SCOPE);
    uint32_t bits =
        (semantics & GROUP_SYNC ? IR_BARRIER_SYNCHRONISE : 0) |
        (is_scoped && (memory & GROUP_SHARED_MEMORY) ? IR_BARRIER_GROUP_MEMORY : 0) |
        (is_scoped && (memory & UAV_MEMORY) ? IR_BARRIER_RESOURCE_MEMORY : 0) |
        ((semantics & DEVICE_SCOPE) && (memory & UAV_MEMORY) ? IR_BARRIER_DEVICE_SCOPE : 0);
    if ((semantics & REORDER_SCOPE) && (memory & UAV_MEMORY))
        bits |= IR_BARRIER_REORDER_SCOPE;
    if (type_is_resource(argument_type(call, 0)) && l->target->code.has_resource_barriers)
        IR_EMIT(l->b, IR_RESOURCE_BARRIER, NULL, bits, call->values[0]);
    else if (bits != 0)
        ir_emit(l->b, IR_BARRIER, NULL, bits, NULL, 0);
    return IR_NONE;
}

void emit_atomic(Lowering *l, const Invocation *call, IrValue pointer) {
    IrOp op = (IrOp)call->row->op;
    uint32_t count = op == IR_ATOMIC ? 2 : 3;
    const Type *type = argument_type(call, 1);
    if (l->target->code.checks_shader_model && scalar_bytes(type->scalar) == 8 &&
        l->options->shader_model < 66)
        error_if_reached(l, l->types->void_type, "64-bit atomics need shader model 6.6");
    IrValue operands[] = {pointer, call->values[1], count > 2 ? call->values[2] : IR_NONE};
    IrValue old = ir_emit(l->b, op, value_type(l, type), op == IR_ATOMIC ? call->row->imm : 0,
                          operands, count);
    if (call->count > count)
        store_converted(l, &call->places[count], old, type);
}

IrValue lower_atomic(Lowering *l, const Invocation *call) {
    const Place *destination = &call->places[0];
    IrValue pointer = place_pointer(l, destination);
    if (destination->type->scalar == SCALAR_BOOL ||
        scalar_rank(destination->type->scalar) < scalar_rank(SCALAR_INT))
        return lowering_error(l, call->type, "an atomic's destination must be 32 or 64 bits wide");
    if (pointer == IR_NONE && (destination->kind == PLACE_LANES || destination->kind == PLACE_PART))
        return lowering_error(l, call->type,
                              "an atomic on a texture needs texels that are scalars");
    if (pointer == IR_NONE || ir_space_has(pointer_space(l, pointer), IR_SPACE_IS_OWN))
        return lowering_error(
            l, call->type,
            "an atomic's destination must be groupshared, or in a writable resource");
    emit_atomic(l, call, pointer);
    return IR_NONE;
}

IrValue system_value_pointer(Lowering *l, IrSystemValue value, IrSpace space, const IrType *type) {
    if (l->system_values[value] == NULL) {
        l->system_values[value] = ir_new_global(l->module, space, type, 0, l->b->loc);
        l->system_values[value]->io.system_value = value;
    }
    return l->system_values[value]->value;
}

IrValue read_system_value(Lowering *l, IrSystemValue value, const IrType *type) {
    return ir_load(l->b, system_value_pointer(l, value, IR_SPACE_INPUT, type));
}

IrValue lower_system_value(Lowering *l, const Invocation *call) {
    const Type *type = stored_orientation(l, call);
    IrSystemValue which = (IrSystemValue)(call->row->imm & ~MATRIX_TRANSPOSED);
    IrValue value = read_system_value(l, which, value_type(l, type));
    return type == call->type ? value : transpose_value(l, value, type);
}

const Type *stored_orientation(Lowering *l, const Invocation *call) {
    const Type *type = call->type;
    if (!(call->row->imm & MATRIX_TRANSPOSED))
        return type;
    return type_numeric(l->types, TYPE_MATRIX, type->scalar, type->columns, type->rows);
}

IrValue lower_all_equal(Lowering *l, const Invocation *call) {
    const Type *type = argument_type(call, 0);
    if (type_is_long_vector(type))
        return IR_EMIT(l->b, IR_WAVE_ALL_EQUAL, value_type(l, call->type), 0, call->values[0]);
    IrValue results[MAX_COMPONENTS];
    for (unsigned i = 0; i < type_lane_count(type); i++)
        results[i] = IR_EMIT(l->b, IR_WAVE_ALL_EQUAL, ir_scalar_type(l->module, IR_BOOL), 0,
                             get_component(l, call->values[0], type, i));
    return from_components(l, call->type, results);
}

IrValue lower_multi_prefix(Lowering *l, const Invocation *call) {
    IrValue operands[] = {call->values[0], call->values[1]};
    if (!l->target->code.counts_bools_in_prefix && argument_type(call, 0)->scalar == SCALAR_BOOL)
        operands[0] = ir_convert(l->b, operands[0], IR_U32);
    return map_rows(l, IR_WAVE_MULTI_PREFIX, value_type(l, call->type), call->row->imm, operands,
                    2);
}

IrValue lower_match(Lowering *l, const Invocation *call) {
    const Type *type = argument_type(call, 0);
    const IrType *mask = value_type(l, call->type);
    if (!is_true_matrix(type))
        return IR_EMIT(l->b, IR_WAVE_MATCH, mask, 0, call->values[0]);
    IrValue all = ir_constant_integer(l->module, mask, -1);
    for (unsigned row = 0; row < type->rows; row++)
        all = ir_binary(
            l->b, IR_AND, all,
            IR_EMIT(l->b, IR_WAVE_MATCH, mask, 0, ir_extract(l->b, call->values[0], row)));
    return all;
}

IrValue lower_printf(Lowering *l, const Invocation *call) {
    const Expr *format = call->call->arguments[0];
    // Variables may name each other in a circle, as in `string s = s`.
    for (uint32_t steps = l->program->variable_count;
         steps > 0 && format->kind == EXPR_VARIABLE && !format->variable->is_written; steps--)
        format = format->variable->initialiser;
    if (format->kind != EXPR_STRING)
        return lowering_error(l, call->type, "printf's format must be a string that never changes");
    ir_emit(l->b, IR_PRINTF, NULL, format->string, call->values + 1, call->count - 1);
    return IR_NONE;
}
