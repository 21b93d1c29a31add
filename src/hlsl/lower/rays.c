// Ray tracing's intrinsics, and ray queries.
#include "hlsl/lower/intrinsic.h"

enum { RAY_ORIGIN, RAY_T_MIN, RAY_DIRECTION, RAY_T_MAX, RAY_FIELD_COUNT };

Place shared_data_place(Lowering *l, const Type *type, IrSpace space) {
    if (!l->target->interface.has_global_payloads)
        return temporary_place(l, type, 0);
    const IrType *contents = value_type(l, type);
    for (uint32_t i = 0; i < l->shared_data.count; i++)
        if (l->shared_data.items[i]->type == contents && l->shared_data.items[i]->space == space)
            return pointer_place(type, l->shared_data.items[i]->value);
    IrGlobal *global = ir_new_global(l->module, space, contents, type->record->name, l->b->loc);
    vec_push(l->arena, &l->shared_data, global);
    return pointer_place(type, global->value);
}

// Puts the RayDesc's four fields in place of it.
static void spread_ray(Lowering *l, IrValue ray, IrValue *operands) {
    for (uint32_t i = 0; i < RAY_FIELD_COUNT; i++)
        operands[i] = ir_extract(l->b, ray, i);
}

// The last argument is the data that the other shader gets, and may change.
static void emit_shader_call(Lowering *l, const Invocation *call, IrOp op, IrSpace space,
                             IrValue *operands, uint32_t count) {
    const Place *argument = &call->places[call->count - 1];
    Place data = shared_data_place(l, argument->type, space);
    store_place(l, &data, load_place(l, argument));
    operands[count - 1] = data.value;
    ir_emit(l->b, op, NULL, 0, operands, count);
    store_place(l, argument, load_place(l, &data));
}

void require_ray_payload(Lowering *l, const Type *type) {
    if (l->options->payload_qualifiers && !is_ray_payload(type))
        lowering_error(
            l, l->types->void_type,
            "the payload '%s' needs [raypayload], unless -disable-payload-qualifiers is given",
            type_name(l->types, type));
}

IrValue lower_trace_ray(Lowering *l, const Invocation *call) {
    enum { RAY_ARGUMENT = 6 };
    IrValue operands[RAY_ARGUMENT + RAY_FIELD_COUNT + 1];
    // dxc checks the calls that are written in a shader itself, and not those in its helpers.
    if (l->options->stage == STAGE_LIBRARY && l->at.function != NULL &&
        find_attribute(l->at.function->attributes, ATTRIBUTE_SHADER) != NULL)
        require_ray_payload(l, argument_type(call, RAY_ARGUMENT + 1));
    memcpy(operands, call->values, RAY_ARGUMENT * sizeof *operands);
    spread_ray(l, call->values[RAY_ARGUMENT], operands + RAY_ARGUMENT);
    emit_shader_call(l, call, IR_TRACE_RAY, IR_SPACE_RAY_PAYLOAD, operands, COUNT_OF(operands));
    return IR_NONE;
}

IrValue lower_call_shader(Lowering *l, const Invocation *call) {
    IrValue operands[] = {call->values[0], IR_NONE};
    emit_shader_call(l, call, IR_CALL_SHADER, IR_SPACE_CALLABLE_DATA, operands, COUNT_OF(operands));
    return IR_NONE;
}

IrValue lower_report_hit(Lowering *l, const Invocation *call) {
    Place attributes = shared_data_place(l, argument_type(call, 2), IR_SPACE_HIT_ATTRIBUTE);
    store_place(l, &attributes, call->values[2]);
    return IR_EMIT(l->b, IR_REPORT_HIT, value_type(l, call->type), 0, call->values[0],
                   call->values[1], attributes.value);
}

void return_payload(Lowering *l) {
    if (l->payload.type != NULL)
        store_place(l, &l->incoming_payload, load_place(l, &l->payload));
}

IrValue lower_end_hit(Lowering *l, const Invocation *call) {
    return_payload(l);
    return lower_as_op(l, call);
}

IrValue lower_query(Lowering *l, const Invocation *call) {
    IrOp op = (IrOp)call->row->op;
    if (call->object.kind != PLACE_POINTER)
        return lowering_error(l, call->type, "a ray query must be a variable");
    IrValue operands[4 + RAY_FIELD_COUNT] = {call->object.value};
    uint32_t count = 1 + call->count;
    for (uint32_t i = 0; i < call->count; i++)
        operands[1 + i] = call->values[i];
    if (op == IR_QUERY_INITIALISE) {
        spread_ray(l, operands[count - 1], operands + count - 1);
        count += RAY_FIELD_COUNT - 1;
    }
    const Type *type = stored_orientation(l, call);
    IrValue value = ir_emit(l->b, op, value_type(l, type), call->row->imm & ~MATRIX_TRANSPOSED,
                            operands, count);
    if (type->kind == TYPE_VOID)
        return IR_NONE;
    return type == call->type ? value : transpose_value(l, value, type);
}
