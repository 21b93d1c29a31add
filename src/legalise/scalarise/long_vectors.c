// The ops that look inside a long vector, or make one. To all others it is one lane.
#include "legalise/scalarise/scalariser.h"

static IrValue construct(Scalariser *s, const IrInstruction *instruction, const IrValue *operands) {
    IrValue *parts = lanes_new(s, instruction->type->count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < instruction->operand_count; i++)
        for (uint32_t j = 0; j < lanes_count(s, source_type(s, operands[i])); j++)
            parts[count++] = lanes_of(s, operands[i])[j];
    return ir_construct(s->b, lane_type(s, instruction->type), parts, count);
}

// As in dxc, a lane with a run-time index is reached through memory.
static IrValue index_in_memory(Scalariser *s, const IrInstruction *instruction,
                               const IrValue *operands) {
    IrValue index = lane_defined(s, lanes_of(s, operands[instruction->operand_count - 1])[0]);
    Address whole = address_of_new_variable(s, source_type(s, operands[0]), 0, 0);
    address_store(s, &whole, lanes_of(s, operands[0]));
    Address lane = address_step(s, &whole, ir_convert(s->b, index, IR_U32));
    if (instruction->op == IR_EXTRACT_LANE)
        return address_load(s, &lane)[0];
    address_store(s, &lane, lanes_of(s, operands[1]));
    return address_load(s, &whole)[0];
}

// For the few ops that a machine has for scalars alone.
static IrValue apply_to_each(Scalariser *s, IrOp op, const IrType *type, IrValue vector) {
    IrValue *lanes = lanes_extract(s, vector);
    for (uint32_t i = 0; i < type->count; i++)
        lanes[i] = IR_EMIT(s->b, op, type->element, 0, lanes[i]);
    return ir_construct(s->b, type, lanes, type->count);
}

static IrValue dot(Scalariser *s, IrValue a, IrValue b) {
    const IrType *type = ir_type_of(s->b, a);
    if (type->scalar == IR_F16 || type->scalar == IR_F32)
        return ir_binary(s->b, IR_DOT, a, b);
    Lanes left = lanes_extract(s, a);
    return lanes_sum_products(s, left, 1, lanes_extract(s, b), type->count);
}

IrValue scalarise_long_vector(Scalariser *s, const IrInstruction *instruction,
                              const IrValue *operands) {
    IrOp op = instruction->op;
    const IrType *type = lane_type(s, instruction->type);
    if (op == IR_CONSTRUCT)
        return ir_is_long_vector(type) ? construct(s, instruction, operands) : IR_NONE;
    if (!ir_op_is(op, IR_CLASSES_VALUE) || !ir_is_long_vector(source_type(s, operands[0])))
        return IR_NONE;
    IrValue first = lanes_of(s, operands[0])[0];
    switch (op) {
    case IR_EXTRACT:
        return ir_extract(s->b, first, instruction->imm);
    case IR_INSERT:
        return ir_insert(s->b, first, lanes_of(s, operands[1])[0], instruction->imm);
    case IR_EXTRACT_LANE:
    case IR_INSERT_LANE:
        return index_in_memory(s, instruction, operands);
    case IR_SHORTEN:
    case IR_ANY:
    case IR_ALL:
        return IR_EMIT(s->b, op, type, 0, first);
    case IR_DOT:
        return dot(s, first, lanes_of(s, operands[1])[0]);
    case IR_F32_TO_F16:
    case IR_F16_TO_F32:
        return apply_to_each(s, op, type, lane_defined(s, first));
    default:
        return IR_NONE;
    }
}
