// Arithmetic, logic, comparisons, conversions and derivatives.
#include "spirv/read/rules.h"

static const Rule rules[] = {
    [SpvOpQuantizeToF16] = {.op = IR_QUANTISE},
    [SpvOpSNegate] = {.op = IR_NEGATE, .operands = AS_RESULT},
    [SpvOpFNegate] = {.op = IR_NEGATE},
    [SpvOpIAdd] = {.op = IR_ADD, .operands = AS_RESULT},
    [SpvOpFAdd] = {.op = IR_ADD},
    [SpvOpISub] = {.op = IR_SUBTRACT, .operands = AS_RESULT},
    [SpvOpFSub] = {.op = IR_SUBTRACT},
    [SpvOpIMul] = {.op = IR_MULTIPLY, .operands = AS_RESULT},
    [SpvOpFMul] = {.op = IR_MULTIPLY},
    [SpvOpUDiv] = {.op = IR_DIVIDE, .operands = AS_UNSIGNED},
    [SpvOpSDiv] = {.op = IR_DIVIDE, .operands = AS_SIGNED},
    [SpvOpFDiv] = {.op = IR_DIVIDE},
    [SpvOpUMod] = {.op = IR_REMAINDER, .operands = AS_UNSIGNED},
    [SpvOpSRem] = {.op = IR_REMAINDER, .operands = AS_SIGNED},
    [SpvOpFRem] = {.op = IR_REMAINDER},
    [SpvOpMatrixTimesScalar] = {.op = IR_MATRIX_MULTIPLY},
    [SpvOpVectorTimesMatrix] = {.op = IR_MATRIX_MULTIPLY},
    [SpvOpMatrixTimesVector] = {.op = IR_MATRIX_MULTIPLY},
    [SpvOpMatrixTimesMatrix] = {.op = IR_MATRIX_MULTIPLY},
    [SpvOpDot] = {.op = IR_DOT},
    [SpvOpAny] = {.op = IR_ANY},
    [SpvOpAll] = {.op = IR_ALL},
    [SpvOpIsNan] = {.op = IR_IS_NAN},
    [SpvOpIsInf] = {.op = IR_IS_INFINITE},
    [SpvOpLogicalEqual] = {.op = IR_EQUAL},
    [SpvOpLogicalNotEqual] = {.op = IR_NOT_EQUAL},
    [SpvOpLogicalOr] = {.op = IR_OR},
    [SpvOpLogicalAnd] = {.op = IR_AND},
    [SpvOpLogicalNot] = {.op = IR_NOT},
    [SpvOpIEqual] = {.op = IR_EQUAL, .operands = AS_FIRST},
    [SpvOpINotEqual] = {.op = IR_NOT_EQUAL, .operands = AS_FIRST},
    [SpvOpUGreaterThan] = {.op = IR_GREATER, .operands = AS_UNSIGNED},
    [SpvOpSGreaterThan] = {.op = IR_GREATER, .operands = AS_SIGNED},
    [SpvOpUGreaterThanEqual] = {.op = IR_GREATER_EQUAL, .operands = AS_UNSIGNED},
    [SpvOpSGreaterThanEqual] = {.op = IR_GREATER_EQUAL, .operands = AS_SIGNED},
    [SpvOpULessThan] = {.op = IR_LESS, .operands = AS_UNSIGNED},
    [SpvOpSLessThan] = {.op = IR_LESS, .operands = AS_SIGNED},
    [SpvOpULessThanEqual] = {.op = IR_LESS_EQUAL, .operands = AS_UNSIGNED},
    [SpvOpSLessThanEqual] = {.op = IR_LESS_EQUAL, .operands = AS_SIGNED},
    [SpvOpFOrdEqual] = {.op = IR_EQUAL},
    [SpvOpFUnordNotEqual] = {.op = IR_NOT_EQUAL},
    [SpvOpFOrdLessThan] = {.op = IR_LESS},
    [SpvOpFUnordLessThan] = {.op = IR_GREATER_EQUAL, .is_negated = true},
    [SpvOpFOrdGreaterThan] = {.op = IR_GREATER},
    [SpvOpFUnordGreaterThan] = {.op = IR_LESS_EQUAL, .is_negated = true},
    [SpvOpFOrdLessThanEqual] = {.op = IR_LESS_EQUAL},
    [SpvOpFUnordLessThanEqual] = {.op = IR_GREATER, .is_negated = true},
    [SpvOpFOrdGreaterThanEqual] = {.op = IR_GREATER_EQUAL},
    [SpvOpFUnordGreaterThanEqual] = {.op = IR_LESS, .is_negated = true},
    [SpvOpShiftRightLogical] = {.op = IR_SHIFT_RIGHT, .operands = AS_UNSIGNED},
    [SpvOpShiftRightArithmetic] = {.op = IR_SHIFT_RIGHT, .operands = AS_SIGNED},
    [SpvOpShiftLeftLogical] = {.op = IR_SHIFT_LEFT, .operands = AS_RESULT},
    [SpvOpBitwiseOr] = {.op = IR_OR, .operands = AS_RESULT},
    [SpvOpBitwiseXor] = {.op = IR_XOR, .operands = AS_RESULT},
    [SpvOpBitwiseAnd] = {.op = IR_AND, .operands = AS_RESULT},
    [SpvOpNot] = {.op = IR_NOT, .operands = AS_RESULT},
    [SpvOpBitFieldInsert] = {.op = IR_INSERT_BITS},
    [SpvOpBitFieldSExtract] = {.op = IR_EXTRACT_BITS, .operands = AS_SIGNED},
    [SpvOpBitFieldUExtract] = {.op = IR_EXTRACT_BITS, .operands = AS_UNSIGNED},
    [SpvOpBitReverse] = {.op = IR_REVERSE_BITS, .operands = AS_RESULT},
    [SpvOpBitCount] = {.op = IR_COUNT_BITS, .operands = AS_UNSIGNED},
    [SpvOpDPdx] = {.op = IR_DERIVATIVE_X},
    [SpvOpDPdy] = {.op = IR_DERIVATIVE_Y},
    [SpvOpFwidth] = {.op = IR_FWIDTH},
    [SpvOpDPdxFine] = {.op = IR_DERIVATIVE_X, .imm = IR_DERIVATIVE_FINE},
    [SpvOpDPdyFine] = {.op = IR_DERIVATIVE_Y, .imm = IR_DERIVATIVE_FINE},
    [SpvOpFwidthFine] = {.op = IR_FWIDTH, .imm = IR_DERIVATIVE_FINE},
    [SpvOpDPdxCoarse] = {.op = IR_DERIVATIVE_X, .imm = IR_DERIVATIVE_COARSE},
    [SpvOpDPdyCoarse] = {.op = IR_DERIVATIVE_Y, .imm = IR_DERIVATIVE_COARSE},
    [SpvOpFwidthCoarse] = {.op = IR_FWIDTH, .imm = IR_DERIVATIVE_COARSE},
};

Rule spirv_read_rule(SpvOpcode opcode) {
    return opcode < COUNT_OF(rules) ? rules[opcode] : (Rule){0};
}

IrValue spirv_read_by_rule(Reader *reader, const Operation *operation, Rule rule) {
    IrBuilder *builder = reader->builder;
    IrValue values[4] = {IR_NONE};
    const IrType *type = operation->type;
    uint32_t count = ir_op_rows[rule.op].operand_count;
    for (uint32_t i = 0; i < count; i++) {
        SpirvId id = operation->operands[i];
        if ((rule.op == IR_EXTRACT_BITS || rule.op == IR_INSERT_BITS) && i + 2 >= count)
            values[i] = spirv_read_32_bits(reader, id); // the offset and the count
        else if (rule.operands == AS_GIVEN || (rule.operands == AS_FIRST && i == 0))
            values[i] = spirv_read_value(reader, id);
        else if (i > 0)
            values[i] = spirv_read_as(reader, id, ir_type_of(builder, values[0])->scalar);
        else if (rule.operands == AS_RESULT)
            values[i] = spirv_read_as(reader, id, type->scalar);
        else
            values[i] = spirv_read_signed(reader, id, rule.operands == AS_SIGNED);
    }
    if (rule.op == IR_COUNT_BITS || rule.op == IR_FIRST_BIT_LOW || rule.op == IR_FIRST_BIT_HIGH)
        type = ir_with_scalar(reader->module, type, IR_U32);
    else if (rule.operands != AS_GIVEN && type->scalar != IR_BOOL)
        type = ir_type_of(builder, values[0]);
    IrValue result = ir_emit(builder, rule.op, type, rule.imm, values, count);
    if (rule.is_negated)
        return ir_unary(builder, IR_NOT, result);
    // FindILsb gives -1 where no bit is set, in any width.
    if (rule.op == IR_FIRST_BIT_LOW && ir_scalar_bits(operation->type->scalar) == 64)
        result = ir_convert(builder, result, IR_I32);
    return type == operation->type ? result : ir_convert(builder, result, operation->type->scalar);
}

static IrValue with_number(Reader *reader, IrOp op, IrValue value, int64_t number) {
    return ir_binary(reader->builder, op, value, spirv_read_like(reader, value, number));
}

// The remainder that has the divisor's sign.
static IrValue signed_modulus(Reader *reader, IrValue a, IrValue b) {
    IrBuilder *builder = reader->builder;
    IrValue rest = ir_binary(builder, IR_REMAINDER, a, b);
    IrValue differs = with_number(reader, IR_LESS, ir_binary(builder, IR_XOR, rest, b), 0);
    differs = ir_binary(builder, IR_AND, differs, with_number(reader, IR_NOT_EQUAL, rest, 0));
    return ir_select(builder, differs, ir_binary(builder, IR_ADD, rest, b), rest);
}

// The high word of a product of unsigned words, from their halves.
static IrValue high_product(Reader *reader, IrValue a, IrValue b) {
    IrBuilder *builder = reader->builder;
    IrValue a_low = with_number(reader, IR_AND, a, UINT16_MAX),
            a_high = with_number(reader, IR_SHIFT_RIGHT, a, 16);
    IrValue b_low = with_number(reader, IR_AND, b, UINT16_MAX),
            b_high = with_number(reader, IR_SHIFT_RIGHT, b, 16);
    IrValue carry =
        with_number(reader, IR_SHIFT_RIGHT, ir_binary(builder, IR_MULTIPLY, a_low, b_low), 16);
    IrValue middle = ir_ternary(builder, IR_MAD, a_high, b_low, carry);
    IrValue other =
        ir_ternary(builder, IR_MAD, a_low, b_high, with_number(reader, IR_AND, middle, UINT16_MAX));
    IrValue high = ir_ternary(builder, IR_MAD, a_high, b_high,
                              with_number(reader, IR_SHIFT_RIGHT, middle, 16));
    return ir_binary(builder, IR_ADD, high, with_number(reader, IR_SHIFT_RIGHT, other, 16));
}

// Read as unsigned, a negative factor adds the other one to the high word of a product.
static IrValue subtract_if_negative(Reader *reader, IrValue high, IrValue other, IrValue factor) {
    IrValue sign = with_number(reader, IR_SHIFT_RIGHT, factor, 31);
    return ir_binary(reader->builder, IR_SUBTRACT, high,
                     ir_binary(reader->builder, IR_MULTIPLY, sign, other));
}

// The instructions that give a low word, and a carry or a high word.
static IrValue read_wide(Reader *reader, const Operation *operation) {
    IrBuilder *builder = reader->builder;
    IrScalar scalar = operation->type->members[0].type->scalar;
    IrValue parts[2];
    if (ir_scalar_bits(scalar) != 32)
        spirv_read_refuse(reader, "16-bit and 64-bit integers");
    IrValue a = spirv_read_as(reader, operation->operands[0], IR_U32);
    IrValue b = spirv_read_as(reader, operation->operands[1], IR_U32);
    if (operation->opcode == SpvOpIAddCarry) {
        parts[0] = ir_binary(builder, IR_ADD, a, b);
        parts[1] = ir_binary(builder, IR_LESS, parts[0], a);
    } else if (operation->opcode == SpvOpISubBorrow) {
        parts[0] = ir_binary(builder, IR_SUBTRACT, a, b);
        parts[1] = ir_binary(builder, IR_LESS, a, b);
    } else {
        parts[0] = ir_binary(builder, IR_MULTIPLY, a, b);
        parts[1] = high_product(reader, a, b);
    }
    if (operation->opcode == SpvOpSMulExtended) {
        parts[1] = subtract_if_negative(reader, parts[1], b, a);
        parts[1] = subtract_if_negative(reader, parts[1], a, b);
    }
    for (uint32_t i = 0; i < 2; i++)
        parts[i] = ir_convert(builder, parts[i], scalar);
    return ir_construct(builder, operation->type, parts, 2);
}

static IrValue read_packed_dot(Reader *reader, const Operation *operation, bool is_signed) {
    const IrType *type = ir_scalar_type(reader->module, spirv_read_integer(32, is_signed));
    IrValue a = spirv_read_as(reader, operation->operands[0], IR_U32);
    IrValue b = spirv_read_as(reader, operation->operands[1], IR_U32);
    return IR_EMIT(reader->builder, IR_DOT4_ADD_PACKED, type, 0, a, b,
                   ir_constant_zero(reader->module, type));
}

// The components are extended, by the opcode's sign, before they are multiplied.
static IrValue read_vector_dot(Reader *reader, const Operation *operation, bool is_signed) {
    IrBuilder *builder = reader->builder;
    unsigned width = max_u32(ir_scalar_bits(operation->type->scalar), 32);
    IrValue vectors[2];
    for (uint32_t i = 0; i < 2; i++)
        vectors[i] =
            ir_convert(builder, spirv_read_signed(reader, operation->operands[i], is_signed),
                       spirv_read_integer(width, is_signed));
    return ir_binary(builder, IR_DOT, vectors[0], vectors[1]);
}

static IrValue read_integer_dot(Reader *reader, const Operation *operation) {
    bool is_signed = operation->opcode == SpvOpSDot;
    IrValue first = spirv_read_value(reader, operation->operands[0]);
    IrValue sum = ir_type_of(reader->builder, first)->count == 1
                      ? read_packed_dot(reader, operation, is_signed)
                      : read_vector_dot(reader, operation, is_signed);
    return ir_convert(reader->builder, sum, operation->type->scalar);
}

static IrValue read_select(Reader *reader, const Operation *operation, IrValue condition,
                           IrValue a) {
    IrBuilder *builder = reader->builder;
    IrValue b = spirv_read_value(reader, operation->operands[2]);
    if (ir_is_lanes(operation->type))
        return ir_select(builder, condition, a, b);
    IrValue label = ir_if(builder, condition, IR_HINT_NONE);
    ir_exit(builder, label, &a, 1);
    ir_else(builder);
    ir_exit(builder, label, &b, 1);
    ir_end(builder);
    return ir_result(builder, operation->type);
}

static IrValue scale(IrBuilder *builder, IrValue vector, IrValue factor) {
    return ir_binary(builder, IR_MULTIPLY, vector,
                     ir_splat(builder, factor, ir_type_of(builder, vector)->count));
}

static IrValue read_binary(Reader *reader, const Operation *operation) {
    IrBuilder *builder = reader->builder;
    IrValue a = spirv_read_value(reader, operation->operands[0]);
    IrValue b = spirv_read_value(reader, operation->operands[1]), columns[4];
    switch (operation->opcode) {
    case SpvOpSelect:
        return read_select(reader, operation, a, b);
    case SpvOpVectorTimesScalar:
        return scale(builder, a, b);
    case SpvOpOuterProduct:
        for (uint32_t i = 0; i < operation->type->count; i++)
            columns[i] = scale(builder, a, ir_extract(builder, b, i));
        return ir_construct(builder, operation->type, columns, operation->type->count);
    case SpvOpFMod: {
        IrValue whole = ir_unary(builder, IR_FLOOR, ir_binary(builder, IR_DIVIDE, a, b));
        return ir_binary(builder, IR_SUBTRACT, a, ir_binary(builder, IR_MULTIPLY, b, whole));
    }
    case SpvOpSMod:
        a = spirv_read_signed(reader, operation->operands[0], true);
        b = spirv_read_signed(reader, operation->operands[1], true);
        return ir_convert(builder, signed_modulus(reader, a, b), operation->type->scalar);
    default: { // OpFOrdNotEqual, or its opposite
        IrValue less = ir_binary(builder, IR_LESS, a, b);
        IrValue differs = ir_binary(builder, IR_OR, less, ir_binary(builder, IR_GREATER, a, b));
        return operation->opcode == SpvOpFOrdNotEqual ? differs
                                                      : ir_unary(builder, IR_NOT, differs);
    }
    }
}

IrValue spirv_read_arithmetic(Reader *reader, const Operation *operation) {
    IrBuilder *builder = reader->builder;
    SpvOpcode opcode = operation->opcode;
    const uint32_t *operands = operation->operands;
    if (spirv_read_rule(opcode).op)
        return spirv_read_by_rule(reader, operation, rules[opcode]);
    switch (opcode) {
    case SpvOpConvertFToU:
    case SpvOpFConvert:
        return spirv_read_as(reader, operands[0], operation->type->scalar);
    case SpvOpConvertFToS: {
        IrScalar scalar = operation->type->scalar;
        IrScalar with_sign = spirv_read_integer(ir_scalar_bits(scalar), true);
        return ir_convert(builder, spirv_read_as(reader, operands[0], with_sign), scalar);
    }
    case SpvOpConvertSToF:
    case SpvOpConvertUToF:
    case SpvOpSConvert:
    case SpvOpUConvert:
        return ir_convert(builder,
                          spirv_read_signed(reader, operands[0],
                                            opcode == SpvOpConvertSToF || opcode == SpvOpSConvert),
                          operation->type->scalar);
    case SpvOpBitcast:
        if (spirv_read_is_opaque(reader, spirv_definition(reader->spirv, operands[0])->type))
            spirv_read_refuse(reader, "OpBitcast of a pointer");
        return ir_bitcast(builder, spirv_read_value(reader, operands[0]), operation->type);
    case SpvOpIAddCarry:
    case SpvOpISubBorrow:
    case SpvOpUMulExtended:
    case SpvOpSMulExtended:
        return read_wide(reader, operation);
    case SpvOpSDot:
    case SpvOpUDot:
        return read_integer_dot(reader, operation);
    case SpvOpSelect:
    case SpvOpVectorTimesScalar:
    case SpvOpOuterProduct:
    case SpvOpFMod:
    case SpvOpSMod:
    case SpvOpFOrdNotEqual:
    case SpvOpFUnordEqual:
        return read_binary(reader, operation);
    default:
        spirv_read_refuse(reader, spirv_value_name(SpvKindOpcode, opcode));
    }
}
