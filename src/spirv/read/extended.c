// The instructions of GLSL.std.450.
#include "spirv/read/rules.h"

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
        ir_binary(builder, IR_DIVIDE, ir_number_like(builder, determinant, 1), determinant);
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
    enum { SET, NUMBER, OPERANDS };
    Str set = spirv_string(spirv_read_words(reader, operation->operands[SET]) + SPIRV_IMPORT_NAME);
    if (!str_equal(set, STR("GLSL.std.450")))
        spirv_read_refuse(reader, str_format(reader->arena, "the instructions of %s", set.data));
    uint32_t instruction = operation->operands[NUMBER];
    Operation own = {operation->opcode, operation->type, operation->result,
                     operation->operands + OPERANDS, operation->count - OPERANDS};
    Rule rule = spirv_read_rule(reader, SPIRV_GLSL_BIT | instruction);
    if (rule.op)
        return spirv_read_by_rule(reader, &own, rule);
    IrValue first = spirv_read_value(reader, own.operands[0]);
    switch (instruction) {
    case SpvGlslMatrixInverse:
        return invert(reader, first);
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
