// Follows pointers as addresses, and loads and stores through them, whatever memory they are in.
#include "ir/signature.h"
#include "legalise/scalarise/scalariser.h"

static IrValue dynamic_part(Scalariser *s, Offset offset) {
    uint32_t shift = 0;
    while (shift < 31 && offset.scale > 1U << shift)
        shift++;
    return offset.scale == 1U << shift
               ? ir_with_number(s->b, IR_SHIFT_LEFT, offset.dynamic, shift)
               : ir_with_number(s->b, IR_MULTIPLY, offset.dynamic, offset.scale);
}

void offset_add(Scalariser *s, Offset *offset, IrValue index, uint32_t stride) {
    uint64_t bits = 0;
    if (ir_is_constant(index)) {
        ir_scalar_constant(s->module, index, &bits);
        offset->constant += (uint32_t)bits * stride;
        return;
    }
    Offset sum = {ir_convert(s->b, index, IR_U32), stride, offset->constant};
    if (offset->dynamic) {
        IrValue before = dynamic_part(s, *offset);
        sum.dynamic = ir_binary(s->b, IR_ADD, before, dynamic_part(s, sum));
        sum.scale = 1;
    }
    *offset = sum;
}

IrValue offset_value(Scalariser *s, Offset offset) {
    return offset.dynamic ? ir_with_number(s->b, IR_ADD, dynamic_part(s, offset), offset.constant)
                          : ir_constant_u32(s->module, offset.constant);
}

const Address *address_keep(Scalariser *s, Address address) {
    return COPY_ARRAY(&s->job->scratch, &address, 1);
}

static Address address_of_global(Scalariser *s, IrGlobal *global) {
    Address address = {.kind = ADDRESS_SIGNATURE, .type = global->type, .global = global};
    if (ir_space_has(global->space, IR_SPACE_IS_INTERNAL))
        return address_of_global_variable(s, global);
    if (ir_space_has(global->space, IR_SPACE_IS_PAYLOAD))
        return address_of_shared(s, global->value);
    if (!ir_space_has(global->space, IR_SPACE_IS_STAGE_IO))
        scalarise_unsupported(s, "this kind of variable");
    address.wants_index = ir_has_vertices(global);
    return address;
}

const Address *address_of(Scalariser *s, IrValue pointer) {
    if (ir_is_instruction(pointer))
        return s->slots[pointer].address;
    if (ir_is_constant(pointer))
        job_fatal(s->job, s->b->loc, "this resource is used before it has a value");
    GlobalState *state = &s->globals[ir_value_index(pointer)];
    if (!state->address) {
        Address address = address_of_global(s, ir_global(s->module, pointer));
        state->address = COPY_ARRAY(&s->job->arena, &address, 1);
    }
    return state->address;
}

Address address_step(Scalariser *s, const Address *address, IrValue index) {
    Address part = *address;
    if (address->kind == ADDRESS_SIGNATURE)
        step_in_signature(s, &part, index);
    else if (address->kind == ADDRESS_ROWS || address->kind == ADDRESS_BYTES)
        step_in_buffer(s, &part, index);
    else if (address->kind == ADDRESS_RESOURCE)
        offset_add(s, &part.offset, index, lanes_count(s, address->type->element));
    else
        step_in_variable(s, &part, index);
    uint64_t member = 0;
    bool is_fixed = ir_scalar_constant(s->module, index, &member);
    part.type = ir_part_type(address->type, (uint32_t)member);
    if (address->kind == ADDRESS_BYTES && address->type->kind == IR_TYPE_VECTOR && is_fixed &&
        member < address->type->count)
        part.vector = COPY_ARRAY(&s->job->arena, address, 1);
    return part;
}

static void transfer(Scalariser *s, const Address *address, IrValue *lanes, bool is_store) {
    const IrType *type = address->type;
    if (address->kind == ADDRESS_RESOURCE || (address->kind == ADDRESS_QUERY && is_store))
        scalarise_unsupported(s, "copying this object");
    bool is_in_buffer = address->kind == ADDRESS_ROWS || address->kind == ADDRESS_BYTES;
    if (address->kind == ADDRESS_SIGNATURE ? transfer_signature(s, address, lanes, is_store)
        : is_in_buffer                     ? transfer_buffer(s, address, lanes, is_store)
                                           : transfer_variable(s, address, lanes, is_store))
        return;
    for (uint32_t i = 0; i < type->count && lanes_count(s, type) > 0; i++) {
        Address part = address_step(s, address, ir_constant_u32(s->module, i));
        transfer(s, &part, lanes + lanes_start(s, type, i), is_store);
    }
}

Lanes address_load(Scalariser *s, const Address *address) {
    IrValue *lanes = lanes_new(s, lanes_count(s, address->type));
    transfer(s, address, lanes, false);
    return lanes;
}

void address_store(Scalariser *s, const Address *address, Lanes lanes) {
    transfer(s, address, (IrValue *)lanes, true);
}

// Resources

void scalarise_resource_arrays(Scalariser *s) {
    for (uint32_t i = 0; i < s->module->globals.count; i++) {
        IrGlobal *global = s->module->globals.items[i];
        if (global->space != IR_SPACE_HANDLE)
            continue;
        Address address = {.kind = ADDRESS_RESOURCE, .type = global->type, .global = global};
        s->globals[i].address = COPY_ARRAY(&s->job->arena, &address, 1);
        if (global->type->kind != IR_TYPE_ARRAY || global->type->element->kind != IR_TYPE_ARRAY)
            continue;
        global->type =
            ir_array_type(s->module, ir_innermost(global->type), lanes_count(s, global->type));
        global->pointer_type = ir_pointer_type(s->module, IR_SPACE_HANDLE, global->type);
    }
}

IrValue address_handle(Scalariser *s, const Address *address, uint8_t flags) {
    const IrGlobal *global = address->global;
    if (address->type->kind != IR_TYPE_RESOURCE)
        scalarise_unsupported(s, "copying an array of resources");
    if (global->type->kind != IR_TYPE_ARRAY)
        return ir_load(s->b, global->value);
    uint32_t count = global->type->count > 0 ? global->type->count : UINT32_MAX;
    if (!address->offset.dynamic && address->offset.constant >= count)
        job_error(s->job, s->b->loc, "the index %d is outside this array of resources",
                  (int)address->offset.constant);
    IrValue index = offset_value(s, address->offset);
    s->b->flags = ir_is_constant(index) ? 0 : flags;
    return ir_load(s->b, ir_access(s->b, global->value, index));
}

// Atomics. Floats are exchanged and compared as their bits.

Lanes scalarise_atomic(Scalariser *s, const IrInstruction *instruction, const IrValue *operands) {
    const Address *address = address_of(s, operands[0]);
    const IrType *type = instruction->type;
    bool is_float = ir_scalar_is_float(type->scalar);
    if (ir_scalar_bits(lane_scalar(type->scalar)) < 32 ||
        (instruction->imm & IR_COMBINE_OTHER_SIGN) ||
        (is_float && instruction->op == IR_ATOMIC && instruction->imm != IR_COMBINE_EXCHANGE))
        scalarise_unsupported(s, "an atomic operation on this type");
    if (is_float)
        type = ir_scalar_type(s->module, type->scalar == IR_F64 ? IR_U64 : IR_U32);

    IrValue x[3], *result = lanes_new(s, 1);
    if (address->kind == ADDRESS_BYTES)
        x[0] = IR_EMIT(s->b, IR_RAW_POINTER, ir_pointer_type(s->module, IR_SPACE_STORAGE, type), 0,
                       address->base, offset_value(s, address->offset));
    else if (address->kind == ADDRESS_LEAVES || address->kind == ADDRESS_SHARED)
        x[0] = address_pointer(s, address);
    else
        scalarise_unsupported(s, "an atomic operation on this variable");
    for (uint32_t i = 1; i < instruction->operand_count; i++)
        x[i] = ir_bitcast(s->b, lanes_of(s, operands[i])[0], type);
    IrValue old =
        x[0] ? ir_emit(s->b, instruction->op, type, instruction->imm, x, instruction->operand_count)
             : ir_constant_zero(s->module, type);
    result[0] = ir_bitcast(s->b, old, instruction->type);
    return result;
}
