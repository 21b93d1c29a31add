// The instructions of GLSL.std.450.
#include "spirv/read/rules.h"

static const Rule rules[] = {
    [SpvGlslRound] = {.op = IR_ROUND},
    [SpvGlslRoundEven] = {.op = IR_ROUND},
    [SpvGlslTrunc] = {.op = IR_TRUNCATE},
    [SpvGlslFAbs] = {.op = IR_ABS},
    [SpvGlslSAbs] = {.op = IR_ABS, .operands = AS_SIGNED},
    [SpvGlslFSign] = {.op = IR_SIGN},
    [SpvGlslSSign] = {.op = IR_SIGN, .operands = AS_SIGNED},
    [SpvGlslFloor] = {.op = IR_FLOOR},
    [SpvGlslCeil] = {.op = IR_CEIL},
    [SpvGlslFract] = {.op = IR_FRACTION},
    [SpvGlslSin] = {.op = IR_SIN},
    [SpvGlslCos] = {.op = IR_COS},
    [SpvGlslTan] = {.op = IR_TAN},
    [SpvGlslAsin] = {.op = IR_ASIN},
    [SpvGlslAcos] = {.op = IR_ACOS},
    [SpvGlslAtan] = {.op = IR_ATAN},
    [SpvGlslSinh] = {.op = IR_SINH},
    [SpvGlslCosh] = {.op = IR_COSH},
    [SpvGlslTanh] = {.op = IR_TANH},
    [SpvGlslAsinh] = {.op = IR_ASINH},
    [SpvGlslAcosh] = {.op = IR_ACOSH},
    [SpvGlslAtanh] = {.op = IR_ATANH},
    [SpvGlslRadians] = {.op = IR_RADIANS},
    [SpvGlslDegrees] = {.op = IR_DEGREES},
    [SpvGlslAtan2] = {.op = IR_ATAN2},
    [SpvGlslPow] = {.op = IR_POW},
    [SpvGlslExp] = {.op = IR_EXP},
    [SpvGlslLog] = {.op = IR_LOG},
    [SpvGlslExp2] = {.op = IR_EXP2},
    [SpvGlslLog2] = {.op = IR_LOG2},
    [SpvGlslSqrt] = {.op = IR_SQRT},
    [SpvGlslInverseSqrt] = {.op = IR_RSQRT},
    [SpvGlslDeterminant] = {.op = IR_DETERMINANT},
    [SpvGlslFMin] = {.op = IR_MIN},
    [SpvGlslUMin] = {.op = IR_MIN, .operands = AS_UNSIGNED},
    [SpvGlslSMin] = {.op = IR_MIN, .operands = AS_SIGNED},
    [SpvGlslFMax] = {.op = IR_MAX},
    [SpvGlslUMax] = {.op = IR_MAX, .operands = AS_UNSIGNED},
    [SpvGlslSMax] = {.op = IR_MAX, .operands = AS_SIGNED},
    [SpvGlslFClamp] = {.op = IR_CLAMP},
    [SpvGlslUClamp] = {.op = IR_CLAMP, .operands = AS_UNSIGNED},
    [SpvGlslSClamp] = {.op = IR_CLAMP, .operands = AS_SIGNED},
    [SpvGlslFMix] = {.op = IR_LERP},
    [SpvGlslStep] = {.op = IR_STEP},
    [SpvGlslSmoothStep] = {.op = IR_SMOOTHSTEP},
    [SpvGlslFma] = {.op = IR_FMA},
    [SpvGlslPackSnorm4x8] = {.op = IR_PACK, .imm = IR_PACKING_SNORM_4X8},
    [SpvGlslPackUnorm4x8] = {.op = IR_PACK, .imm = IR_PACKING_UNORM_4X8},
    [SpvGlslPackSnorm2x16] = {.op = IR_PACK, .imm = IR_PACKING_SNORM_2X16},
    [SpvGlslPackUnorm2x16] = {.op = IR_PACK, .imm = IR_PACKING_UNORM_2X16},
    [SpvGlslPackHalf2x16] = {.op = IR_PACK, .imm = IR_PACKING_FLOAT_2X16},
    [SpvGlslUnpackSnorm4x8] = {.op = IR_UNPACK, .imm = IR_PACKING_SNORM_4X8},
    [SpvGlslUnpackUnorm4x8] = {.op = IR_UNPACK, .imm = IR_PACKING_UNORM_4X8},
    [SpvGlslUnpackSnorm2x16] = {.op = IR_UNPACK, .imm = IR_PACKING_SNORM_2X16},
    [SpvGlslUnpackUnorm2x16] = {.op = IR_UNPACK, .imm = IR_PACKING_UNORM_2X16},
    [SpvGlslUnpackHalf2x16] = {.op = IR_UNPACK, .imm = IR_PACKING_FLOAT_2X16},
    [SpvGlslLength] = {.op = IR_LENGTH},
    [SpvGlslDistance] = {.op = IR_DISTANCE},
    [SpvGlslCross] = {.op = IR_CROSS},
    [SpvGlslNormalize] = {.op = IR_NORMALIZE},
    [SpvGlslFaceForward] = {.op = IR_FACE_FORWARD},
    [SpvGlslReflect] = {.op = IR_REFLECT},
    [SpvGlslRefract] = {.op = IR_REFRACT, .operands = AS_FIRST}, // the ratio has any width
    [SpvGlslFindILsb] = {.op = IR_FIRST_BIT_LOW, .operands = AS_UNSIGNED},
    [SpvGlslFindSMsb] = {.op = IR_FIRST_BIT_HIGH, .operands = AS_SIGNED},
    [SpvGlslFindUMsb] = {.op = IR_FIRST_BIT_HIGH, .operands = AS_UNSIGNED},
    [SpvGlslNMin] = {.op = IR_MIN},
    [SpvGlslNMax] = {.op = IR_MAX},
    [SpvGlslNClamp] = {.op = IR_CLAMP},
};

// The determinant of the matrix without one column and one row.
static IrValue minor_of(Reader *reader, IrValue matrix, uint32_t column, uint32_t row) {
    IrBuilder *builder = reader->builder;
    const IrType *type = ir_type_of(builder, matrix);
    uint32_t size = type->count - 1;
    IrValue columns[3] = {IR_NONE};
    uint8_t rows[3] = {0};
    for (uint32_t i = 0; i < size; i++)
        rows[i] = (uint8_t)(i + (i >= row));
    for (uint32_t i = 0; i < size; i++)
        columns[i] =
            ir_swizzle(builder, ir_extract(builder, matrix, i + (i >= column)), rows, size);
    if (size == 1)
        return columns[0];
    IrValue rest = ir_construct(builder, ir_matrix_type(reader->module, type->scalar, size, size),
                                columns, size);
    return IR_EMIT(builder, IR_DETERMINANT, type->element->element, 0, rest);
}

static IrValue invert(Reader *reader, IrValue matrix) {
    IrBuilder *builder = reader->builder;
    const IrType *type = ir_type_of(builder, matrix);
    IrValue determinant = IR_EMIT(builder, IR_DETERMINANT, type->element->element, 0, matrix);
    IrValue columns[4] = {IR_NONE}, lanes[4] = {IR_NONE};
    for (uint32_t i = 0; i < type->count; i++) {
        for (uint32_t j = 0; j < type->count; j++) {
            IrValue minor = minor_of(reader, matrix, j, i);
            lanes[j] = (i + j) % 2 ? ir_unary(builder, IR_NEGATE, minor) : minor;
        }
        columns[i] = ir_construct(builder, type->element, lanes, type->count);
    }
    IrValue adjugate = ir_construct(builder, type, columns, type->count);
    IrValue factor =
        ir_binary(builder, IR_DIVIDE, spirv_read_like(reader, determinant, 1), determinant);
    return IR_EMIT(builder, IR_MATRIX_MULTIPLY, type, 0, adjugate, factor);
}

// Modf and Frexp, whose second result goes to a pointer or into a struct.
static IrValue read_split(Reader *reader, const Operation *operation, bool is_frexp) {
    IrBuilder *builder = reader->builder;
    IrValue value = spirv_read_value(reader, operation->operands[0]);
    const IrType *type = ir_type_of(builder, value);
    IrValue parts[2] = {
        IR_EMIT(builder, is_frexp ? IR_SIGNIFICAND : IR_SIGNED_FRACTION, type, 0, value)};
    parts[1] = is_frexp ? IR_EMIT(builder, IR_EXPONENT,
                                  ir_with_scalar(reader->module, type, IR_I32), 0, value)
                        : ir_unary(builder, IR_TRUNCATE, value);
    if (operation->count == 1) {
        parts[1] = ir_convert(builder, parts[1], operation->type->members[1].type->scalar);
        return ir_construct(builder, operation->type, parts, 2);
    }
    IrValue pointer = spirv_read_value(reader, operation->operands[1]);
    spirv_read_store(reader, (Meaning){.value = pointer},
                     ir_convert(builder, parts[1], ir_type_of(builder, pointer)->element->scalar));
    return parts[0];
}

IrValue spirv_read_extended(Reader *reader, const Operation *operation) {
    Str set = spirv_string(spirv_read_words(reader, operation->operands[0]) + 2);
    if (!str_equal(set, STR("GLSL.std.450")))
        spirv_read_refuse(reader, str_format(reader->arena, "the instructions of %s", set.data));
    uint32_t instruction = operation->operands[1];
    Operation own = {operation->opcode, operation->type, operation->operands + 2,
                     operation->count - 2};
    if (instruction < COUNT_OF(rules) && rules[instruction].op)
        return spirv_read_by_rule(reader, &own, rules[instruction]);
    IrValue first = spirv_read_value(reader, own.operands[0]);
    switch (instruction) {
    case SpvGlslMatrixInverse:
        return invert(reader, first);
    case SpvGlslLdexp:
        return IR_EMIT(reader->builder, IR_LDEXP, own.type, 0, first,
                       spirv_read_as(reader, own.operands[1], IR_I32));
    case SpvGlslModf:
    case SpvGlslModfStruct:
    case SpvGlslFrexp:
    case SpvGlslFrexpStruct:
        return read_split(reader, &own,
                          instruction == SpvGlslFrexp || instruction == SpvGlslFrexpStruct);
    default:
        spirv_read_refuse_entry(reader, SpvKindGlsl, instruction);
    }
}
