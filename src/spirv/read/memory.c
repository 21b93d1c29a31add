// Variables, access chains, loads, stores, atomics and barriers.
#include "spirv/read/rules.h"

static IrValue load(Reader *reader, Meaning pointer, const IrType *type) {
    IrBuilder *builder = reader->builder;
    if (!pointer.members)
        return ir_repack(builder, ir_load(builder, pointer.value), type);
    IrValue *members = NEW_ARRAY(reader->arena, IrValue, type->count);
    for (uint32_t i = 0; i < type->count; i++)
        members[i] =
            ir_repack(builder, ir_load(builder, pointer.members[i]), type->members[i].type);
    return ir_construct(builder, type, members, type->count);
}

void spirv_read_store(Reader *reader, Meaning pointer, IrValue value) {
    IrBuilder *builder = reader->builder;
    if (pointer.members) {
        for (uint32_t i = 0; pointer.members[i]; i++)
            spirv_read_store(reader, (Meaning){.value = pointer.members[i]},
                             ir_extract(builder, value, i));
        return;
    }
    if (ir_is_read_only(reader->module, builder->function, pointer.value))
        spirv_read_refuse(reader, "a store to read-only memory");
    ir_store(builder, pointer.value,
             ir_repack(builder, value, ir_type_of(builder, pointer.value)->element));
}

static Meaning read_access_chain(Reader *reader, const Operation *operation) {
    Meaning pointer = spirv_read_meaning(reader, operation->operands[0]);
    for (uint32_t i = 1; i < operation->count; i++) {
        if (pointer.members) {
            pointer = (Meaning){
                .value = pointer.members[spirv_read_number(reader, operation->operands[i])]};
            continue;
        }
        IrValue index = spirv_read_32_bits(reader, operation->operands[i]);
        // The IR has no constant index beyond a vector or a matrix, where SPIR-V's is undefined.
        const IrType *whole = ir_type_of(reader->builder, pointer.value)->element;
        uint64_t number = 0;
        if (!ir_is_aggregate(whole) && ir_scalar_constant(reader->module, index, &number) &&
            number >= whole->count)
            index = ir_constant_u32(reader->module, whole->count - 1);
        pointer.value = ir_access(reader->builder, pointer.value, index);
    }
    return pointer;
}

static const IrType *pointee_of(Reader *reader, SpirvId pointer) {
    return spirv_read_type(reader, spirv_read_type_words(reader, pointer)[SPIRV_POINTER_POINTEE]);
}

static Meaning read_variable(Reader *reader, const Operation *operation) {
    SpirvId id = operation->result;
    Meaning variable = {.value = ir_variable(reader->builder, pointee_of(reader, id),
                                             spirv_read_name(reader, id, SPIRV_NO_MEMBER))};
    if (operation->count > 1)
        spirv_read_store(reader, variable, spirv_read_value(reader, operation->operands[1]));
    return variable;
}

static IrValue read_length(Reader *reader, IrValue pointer, const IrType *type) {
    IrBuilder *builder = reader->builder;
    if (!ir_is_reachable(builder))
        return ir_undefined(reader->module, type);
    if (ir_op_of(builder->function, pointer) != IR_CONTENTS)
        spirv_read_refuse(reader, "the length of an array that does not end a buffer");
    IrValue length = IR_EMIT(builder, IR_BUFFER_LENGTH, ir_scalar_type(reader->module, IR_U32), 0,
                             ir_operand(builder->function, pointer, 0));
    return ir_convert(builder, length, type->scalar);
}

Meaning spirv_read_memory(Reader *reader, const Operation *operation) {
    IrBuilder *builder = reader->builder;
    const uint32_t *operands = operation->operands;
    if (operation->opcode == SpvOpVariable)
        return read_variable(reader, operation);
    if (operation->opcode == SpvOpAccessChain || operation->opcode == SpvOpInBoundsAccessChain)
        return read_access_chain(reader, operation);
    Meaning pointer = spirv_read_meaning(reader, operands[0]), source;
    switch (operation->opcode) {
    case SpvOpLoad:
        if (operation->type)
            return (Meaning){.value = load(reader, pointer, operation->type)};
        pointer.value = ir_load(builder, pointer.value);
        return (Meaning){.value = pointer.value,
                         .sampler = pointer.sampler ? ir_load(builder, pointer.sampler) : IR_NONE};
    case SpvOpStore:
        source = spirv_read_meaning(reader, operands[1]);
        if (source.sampler || !source.value ||
            ir_type_of(builder, source.value)->kind == IR_TYPE_POINTER)
            spirv_read_refuse(reader, "a variable that holds a pointer or a sampled image");
        if (ir_op_of(builder->function, pointer.value) == IR_VARIABLE &&
            !ir_type_of(builder, source.value)->has_handles)
            spirv_read_note_name(reader, operands[0], source.value);
        spirv_read_store(reader, pointer, source.value);
        return (Meaning){0};
    case SpvOpCopyMemory:
        source = spirv_read_meaning(reader, operands[1]);
        spirv_read_store(reader, pointer, load(reader, source, pointee_of(reader, operands[1])));
        return (Meaning){0};
    case SpvOpArrayLength:
        return (Meaning){.value = read_length(reader, pointer.value, operation->type)};
    case SpvOpImageTexelPointer:
        spirv_read_refuse(reader, "atomic operations on textures");
    default:
        spirv_read_refuse(reader, spirv_value_name(SpvKindOpcode, operation->opcode));
    }
}

IrValue spirv_read_atomic(Reader *reader, const Operation *operation) {
    enum { POINTER, VALUE = 3, NEW_VALUE, COMPARATOR };
    IrBuilder *builder = reader->builder;
    SpvOpcode opcode = operation->opcode;
    const uint32_t *operands = operation->operands;
    IrValue pointer = spirv_read_value(reader, operands[POINTER]);
    const IrType *type = ir_type_of(builder, pointer)->element;
    if (ir_is_read_only(reader->module, builder->function, pointer)) {
        if (opcode != SpvOpAtomicLoad)
            spirv_read_refuse(reader, "an atomic operation on read-only memory");
        return ir_load(builder, pointer);
    }
    if (opcode == SpvOpAtomicCompareExchange) {
        IrValue comparator = spirv_read_value(reader, operands[COMPARATOR]);
        return IR_EMIT(builder, IR_COMPARE_EXCHANGE, type, 0, pointer, comparator,
                       spirv_read_value(reader, operands[NEW_VALUE]));
    }
    Rule rule = spirv_read_rule(reader, opcode);
    if (!rule.op || type->kind != IR_TYPE_SCALAR)
        spirv_read_refuse(reader, spirv_value_name(SpvKindOpcode, opcode));
    int step = (opcode == SpvOpAtomicIIncrement) - (opcode == SpvOpAtomicIDecrement);
    IrValue value = operation->count > VALUE ? spirv_read_value(reader, operands[VALUE])
                                             : ir_constant_integer(reader->module, type, step);
    if (opcode == SpvOpAtomicISub)
        value = ir_unary(builder, IR_NEGATE, value);
    uint32_t combine = rule.imm;
    if (rule.operands == (ir_scalar_is_signed(type->scalar) ? AS_UNSIGNED : AS_SIGNED))
        combine |= IR_COMBINE_OTHER_SIGN;
    return IR_EMIT(builder, IR_ATOMIC, type, combine, pointer, value);
}

void spirv_read_barrier(Reader *reader, const Operation *operation) {
    bool waits = operation->opcode == SpvOpControlBarrier;
    if (!waits && operation->opcode != SpvOpMemoryBarrier)
        spirv_read_refuse(reader, spirv_value_name(SpvKindOpcode, operation->opcode));
    uint32_t semantics = spirv_read_number(reader, operation->operands[operation->count - 1]);
    uint32_t barrier = waits ? IR_BARRIER_SYNCHRONISE : 0;
    if (semantics & SpvMemorySemanticsWorkgroupMemoryMask)
        barrier |= IR_BARRIER_GROUP_MEMORY;
    if (semantics & (SpvMemorySemanticsUniformMemoryMask | SpvMemorySemanticsImageMemoryMask))
        barrier |= IR_BARRIER_RESOURCE_MEMORY;
    if (barrier)
        ir_emit(reader->builder, IR_BARRIER, NULL, barrier, NULL, 0);
}
