// Passes arguments as dxc's libraries do: scalars, vectors and matrices by value, and everything
// else, a result included, by pointer.
#include "legalise/scalarise/scalariser.h"

static const IrType *passed_type(Scalariser *s, const IrType *type) {
    if (ir_is_aggregate(type))
        return ir_pointer_type(s->module, IR_SPACE_FUNCTION, type);
    return ir_is_lanes(type) ? ir_with_scalar(s->module, type, lane_scalar(type->scalar)) : type;
}

void scalarise_parameters(Scalariser *s, IrFunction *function) {
    uint32_t first = ir_is_aggregate(function->result);
    IrParameter *parameters =
        NEW_ARRAY(&s->job->arena, IrParameter, first + function->parameter_count);
    for (uint32_t i = 0; i < function->parameter_count; i++) {
        parameters[first + i] = function->parameters[i];
        parameters[first + i].type = passed_type(s, function->parameters[i].type);
    }
    s->functions[function->id].returns_by_pointer = first;
    function->result = passed_type(s, function->result);
    if (first) {
        parameters[0].type = function->result;
        function->result = ir_void_type(s->module);
    }
    function->parameters = parameters;
    function->parameter_count += first;
}

void scalarise_check_function(const Scalariser *s, const IrFunction *function) {
    bool has_handles = function->result->has_handles;
    for (uint32_t i = 0; i < function->parameter_count; i++) {
        const IrType *type = function->parameters[i].type;
        has_handles |= (type->kind == IR_TYPE_POINTER ? type->element : type)->has_handles;
    }
    if (has_handles)
        job_fatal(s->job, function->loc,
                  "a function that a library exports or imports cannot take or return a resource");
}

// A matrix is put together and taken apart in memory, which gives its scalars their order.
static IrValue pass(Scalariser *s, IrValue value) {
    const IrType *type = source_type(s, value);
    if (type->kind == IR_TYPE_POINTER) {
        if (address_of(s, value)->kind != ADDRESS_SHARED)
            scalarise_unsupported(s, "passing this object to another library");
        return address_of(s, value)->base;
    }
    if (ir_is_lanes(type))
        return lanes_pack(s, lanes_of(s, value), lanes_count(s, type));
    Address copy = address_of_new_variable(s, type, 0, VARIABLE_ESCAPES);
    address_store(s, &copy, lanes_of(s, value));
    return ir_is_aggregate(type) ? copy.base : ir_load(s->b, copy.base);
}

static Lanes receive(Scalariser *s, const IrType *type, IrValue passed) {
    if (ir_is_lanes(type))
        return lanes_unpack(s, passed);
    Address copy = ir_is_aggregate(type) ? address_of_shared(s, passed)
                                         : address_of_new_variable(s, type, 0, VARIABLE_ESCAPES);
    if (!ir_is_aggregate(type))
        ir_store(s->b, copy.base, passed);
    return address_load(s, &copy);
}

Lanes scalarise_call(Scalariser *s, const IrInstruction *instruction, const IrValue *operands) {
    const IrFunction *callee = s->module->functions.items[instruction->imm];
    const IrType *type = instruction->type;
    scalarise_check_function(s, callee);
    IrValue *arguments = lanes_new(s, callee->parameter_count), *next = arguments;
    if (ir_is_aggregate(type))
        *next++ = address_of_new_variable(s, type, 0, VARIABLE_ESCAPES).base;
    for (uint32_t i = 0; i < instruction->operand_count; i++)
        *next++ = pass(s, operands[i]);
    IrValue result = ir_call(s->b, callee, arguments);
    if (type->kind == IR_TYPE_VOID)
        return NULL;
    return receive(s, type, ir_is_aggregate(type) ? arguments[0] : result);
}

Slot scalarise_argument(Scalariser *s, const IrInstruction *argument) {
    uint32_t first = s->functions[s->b->function->id].returns_by_pointer;
    IrValue passed = ir_argument(s->b, first + argument->imm);
    if (argument->type->kind == IR_TYPE_POINTER)
        return (Slot){.address = address_keep(s, address_of_shared(s, passed))};
    return (Slot){.lanes = receive(s, argument->type, passed)};
}

void scalarise_return(Scalariser *s, IrValue value) {
    if (value && ir_is_aggregate(source_type(s, value))) {
        Address result = address_of_shared(s, ir_argument(s->b, 0));
        address_store(s, &result, lanes_of(s, value));
        value = IR_NONE;
    }
    ir_return(s->b, value ? pass(s, value) : IR_NONE);
}
