// Ray tracing's intrinsics, ray queries and hit objects.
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
static IrValue emit_shader_call(Lowering *l, const Invocation *call, IrOp op, IrSpace space,
                                IrValue *operands, uint32_t count) {
    const Place *argument = &call->places[call->count - 1];
    Place data = shared_data_place(l, argument->type, space);
    store_place(l, &data, load_place(l, argument));
    operands[count - 1] = data.value;
    IrValue result = ir_emit(l->b, op, value_type(l, call->type), 0, operands, count);
    store_place(l, argument, load_place(l, &data));
    return call->type->kind == TYPE_VOID ? IR_NONE : result;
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
    return emit_shader_call(l, call, (IrOp)call->row->op, IR_SPACE_RAY_PAYLOAD, operands,
                            COUNT_OF(operands));
}

IrValue lower_call_shader(Lowering *l, const Invocation *call) {
    IrValue operands[] = {call->values[0], IR_NONE};
    return emit_shader_call(l, call, IR_CALL_SHADER, IR_SPACE_CALLABLE_DATA, operands,
                            COUNT_OF(operands));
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

// For a method of a ray query or a hit object.
static IrValue emit_method(Lowering *l, const Invocation *call, const IrValue *operands,
                           uint32_t count) {
    const Type *type = stored_orientation(l, call);
    IrValue value = ir_emit(l->b, (IrOp)call->row->op, value_type(l, type),
                            call->row->imm & ~MATRIX_TRANSPOSED, operands, count);
    if (type->kind == TYPE_VOID)
        return IR_NONE;
    return type == call->type ? value : transpose_value(l, value, type);
}

// As in dxc, flags that pass through a local variable are not looked at.
static void check_written_flags(Lowering *l, const Invocation *call) {
    enum { FLAGS_ARGUMENT = 1 };
    const Expr *flags = call->call->arguments[FLAGS_ARGUMENT];
    const char *problem = flags->kind == EXPR_CONSTANT
                              ? problem_with_ray_flags(call->object.type, flags->bits)
                              : NULL;
    if (problem != NULL)
        job_error(l->job, l->b->loc, "%s", problem);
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
        check_written_flags(l, call);
        spread_ray(l, operands[count - 1], operands + count - 1);
        count += RAY_FIELD_COUNT - 1;
    }
    return emit_method(l, call, operands, count);
}

// Hit objects

static IrValue no_hit(Lowering *l) {
    return ir_constant_zero(l->module, hit_object_type(l));
}

IrValue lower_make_hit(Lowering *l, const Invocation *call) {
    enum { RAY_ARGUMENT = 2 };
    if (call->count == 0)
        return no_hit(l);
    IrValue operands[RAY_ARGUMENT + RAY_FIELD_COUNT] = {call->values[0], call->values[1]};
    spread_ray(l, call->values[RAY_ARGUMENT], operands + RAY_ARGUMENT);
    return ir_emit(l->b, IR_HIT_MISS, hit_object_type(l), 0, operands, COUNT_OF(operands));
}

IrValue lower_hit_from_query(Lowering *l, const Invocation *call) {
    IrValue operands[] = {call->places[0].value, IR_NONE, IR_NONE};
    if (call->places[0].kind != PLACE_POINTER)
        return lowering_error(l, call->type, "a ray query must be a variable");
    if (call->count > 1) {
        Place attributes = temporary_place(l, argument_type(call, 2), 0);
        store_place(l, &attributes, call->values[2]);
        operands[1] = call->values[1];
        operands[2] = attributes.value;
    }
    return ir_emit(l->b, IR_HIT_FROM_QUERY, hit_object_type(l), 0, operands, COUNT_OF(operands));
}

IrValue lower_invoke_hit(Lowering *l, const Invocation *call) {
    IrValue operands[] = {call->values[0], IR_NONE};
    return emit_shader_call(l, call, IR_HIT_INVOKE, IR_SPACE_RAY_PAYLOAD, operands,
                            COUNT_OF(operands));
}

IrValue lower_hit_method(Lowering *l, const Invocation *call) {
    IrOp op = (IrOp)call->row->op;
    IrValue operands[] = {load_place(l, &call->object),
                          call->count > 0 ? call->values[0] : IR_NONE};
    if (op == IR_HIT_WITH_SHADER) {
        store_place(l, &call->object, ir_emit(l->b, op, hit_object_type(l), 0, operands, 2));
    } else if (op == IR_HIT_ATTRIBUTES) {
        Place attributes = temporary_place(l, argument_type(call, 0), 0);
        IR_EMIT(l->b, op, NULL, 0, operands[0], attributes.value);
        store_place(l, &call->places[0], load_place(l, &attributes));
    } else {
        return emit_method(l, call, operands, 1 + call->count);
    }
    return IR_NONE;
}

// It takes a hit, or a hint and the count of its bits, or all three.
IrValue lower_reorder(Lowering *l, const Invocation *call) {
    IrValue hit = call->count == 2 ? no_hit(l) : call->values[0], none = u32_constant(l, 0);
    IrValue hint = call->count > 1 ? call->values[call->count - 2] : none;
    IR_EMIT(l->b, IR_REORDER, NULL, 0, hit, hint,
            call->count > 1 ? call->values[call->count - 1] : none);
    return IR_NONE;
}
