// Arithmetic, logic, comparisons, conversions and derivatives.
#include "spirv/read/rules.h"

// The remainder that has the divisor's sign.
static IrValue signed_modulus(IrBuilder *builder, IrValue a, IrValue b) {
    IrValue rest = ir_binary(builder, IR_REMAINDER, a, b);
    IrValue differs = ir_with_number(builder, IR_LESS, ir_binary(builder, IR_XOR, rest, b), 0);
    differs = ir_binary(builder, IR_AND, differs, ir_with_number(builder, IR_NOT_EQUAL, rest, 0));
    return ir_select(builder, differs, ir_binary(builder, IR_ADD, rest, b), rest);
}

// The high word of a product of unsigned words, from their halves.
static IrValue high_product(IrBuilder *builder, IrValue a, IrValue b) {
    IrValue a_low = ir_with_number(builder, IR_AND, a, UINT16_MAX),
            a_high = ir_with_number(builder, IR_SHIFT_RIGHT, a, 16);
    IrValue b_low = ir_with_number(builder, IR_AND, b, UINT16_MAX),
            b_high = ir_with_number(builder, IR_SHIFT_RIGHT, b, 16);
    IrValue carry =
        ir_with_number(builder, IR_SHIFT_RIGHT, ir_binary(builder, IR_MULTIPLY, a_low, b_low), 16);
    IrValue middle = ir_ternary(builder, IR_MAD, a_high, b_low, carry);
    IrValue other = ir_ternary(builder, IR_MAD, a_low, b_high,
                               ir_with_number(builder, IR_AND, middle, UINT16_MAX));
    IrValue high = ir_ternary(builder, IR_MAD, a_high, b_high,
                              ir_with_number(builder, IR_SHIFT_RIGHT, middle, 16));
    return ir_binary(builder, IR_ADD, high, ir_with_number(builder, IR_SHIFT_RIGHT, other, 16));
}

// Read as unsigned, a negative factor adds the other one to the high word of a product.
static IrValue subtract_if_negative(IrBuilder *builder, IrValue high, IrValue other,
                                    IrValue factor) {
    IrValue sign = ir_with_number(builder, IR_SHIFT_RIGHT, factor, 31);
    return ir_binary(builder, IR_SUBTRACT, high, ir_binary(builder, IR_MULTIPLY, sign, other));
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
        parts[1] = high_product(builder, a, b);
    }
    if (operation->opcode == SpvOpSMulExtended) {
        parts[1] = subtract_if_negative(builder, parts[1], b, a);
        parts[1] = subtract_if_negative(builder, parts[1], a, b);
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
        return ir_convert(builder, signed_modulus(builder, a, b), operation->type->scalar);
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
    Rule rule = spirv_read_rule(reader, opcode);
    if (rule.op)
        return spirv_read_by_rule(reader, operation, rule);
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
