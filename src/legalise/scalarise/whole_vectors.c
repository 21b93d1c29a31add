// The vectors that shader model 6.9 keeps whole.
//
// A long vector is one lane, and only the few ops here look inside it. A short one is still a lane
// for each scalar, which folds best. But if those are 16 or 64 bits wide, they are gathered for
// each op that works lane by lane, as in dxc: a device works on pairs of halves at once, and a
// container asks for a feature for any such op on a scalar, where it asks none for a vector.
#include "legalise/scalarise/scalariser.h"

// Long vectors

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

// The one lane of the result; IR_NONE unless the op looks inside a long vector, or makes one.
static IrValue look_inside(Scalariser *s, const IrInstruction *instruction,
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

// Short vectors

bool is_gathered(const Scalariser *s, const IrType *type) {
    if (s->module->options->shader_model < 69 || type->kind != IR_TYPE_VECTOR ||
        ir_is_long_vector(type))
        return false;
    unsigned bits = ir_scalar_bits(lane_scalar(type->scalar));
    return bits == 16 || bits == 64;
}

// Whether it is one of the machine's vectors, as against several results of one op.
static bool is_whole(const Scalariser *s, IrValue vector) {
    const IrFunction *function = s->b->function;
    IrOp op = ir_op_of(function, vector);
    if (op == IR_RAW_LOAD)
        return function->code.items[vector].imm & IR_AS_VECTOR;
    return ir_op_is(op, IR_CLASSES_NUMERIC | IR_CLASS_SELECT) || op == IR_CONVERT;
}

IrValue lanes_gather(Scalariser *s, Lanes lanes, uint32_t count) {
    const IrFunction *function = s->b->function;
    IrValue whole =
        ir_op_of(function, lanes[0]) == IR_EXTRACT ? ir_operand(function, lanes[0], 0) : IR_NONE;
    IrValue defined[IR_MAX_SHORT_LANES] = {IR_NONE};
    bool is_remade = is_whole(s, whole) && ir_type_of(s->b, whole)->count == count;
    for (uint32_t i = 0; i < count; i++) {
        defined[i] = lane_defined(s, lanes[i]);
        is_remade = is_remade && lanes[i] == ir_extract(s->b, whole, i);
    }
    return is_remade ? whole : lanes_pack(s, defined, count);
}

static Lanes apply_to_gathered(Scalariser *s, const IrInstruction *instruction,
                               const IrValue *operands) {
    const IrType *type = instruction->type;
    IrValue *x = lanes_new(s, instruction->operand_count);
    for (uint32_t i = 0; i < instruction->operand_count; i++)
        x[i] = lanes_gather(s, lanes_of(s, operands[i]), source_type(s, operands[i])->count);
    type = ir_with_scalar(s->module, type, lane_scalar(type->scalar));
    return lanes_extract(
        s, ir_emit(s->b, instruction->op, type, instruction->imm, x, instruction->operand_count));
}

static bool gathers(const Scalariser *s, const IrInstruction *instruction,
                    const IrValue *operands) {
    IrOp op = instruction->op;
    const IrType *type = instruction->type;
    if (type->kind != IR_TYPE_VECTOR || instruction->operand_count == 0)
        return false;
    const IrType *first = source_type(s, operands[0]);
    bool keeps_lanes =
        op == IR_BITCAST ? first->count == type->count && !ir_scalar_is_minimum(first->scalar) &&
                               !ir_scalar_is_minimum(type->scalar)
                         : op == IR_CONVERT || op == IR_SELECT ||
                               (ir_op_is(op, IR_CLASSES_NUMERIC) && !ir_op_is(op, IR_CLASS_MATRIX));
    return keeps_lanes && (is_gathered(s, type) || is_gathered(s, first));
}

Lanes scalarise_whole_vector(Scalariser *s, const IrInstruction *instruction,
                             const IrValue *operands) {
    if (gathers(s, instruction, operands))
        return apply_to_gathered(s, instruction, operands);
    IrValue lane = look_inside(s, instruction, operands);
    return lane ? lanes_unpack(s, lane) : NULL;
}
