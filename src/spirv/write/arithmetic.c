// Arithmetic, comparisons, mathematics and conversions.
#include "base/number.h"
#include "spirv/write/code.h"

// With -ffinite-math-only, the form that need not care for a NaN.
static SpvGlslInstruction glsl_variant(const Writer *writer, SpvGlslInstruction number) {
    bool minds_nan = number == SpvGlslNMin || number == SpvGlslNMax || number == SpvGlslNClamp;
    if (!minds_nan || !writer->options->finite_math)
        return number;
    return number == SpvGlslNMin   ? SpvGlslFMin
           : number == SpvGlslNMax ? SpvGlslFMax
                                   : SpvGlslFClamp;
}

static SpirvId write_from_table(Writer *writer) {
    uint32_t spelling = spirv_spelling(&spirv_op_spellings[writer->instruction->op],
                                       spirv_operand_type(writer, 0)->scalar);
    if (spelling == 0)
        return spirv_write_error(writer,
                                 "this operation on this type is not implemented for SPIR-V");
    if (spelling == SPIRV_UNCHANGED)
        return spirv_operand(writer, 0);
    if (!(spelling & SPIRV_GLSL_BIT))
        return spirv_emit_plainly(writer, (SpvOpcode)spelling);
    uint32_t all[4] = {spirv_result_type(writer)}, *operands = all + 1;
    uint32_t count = writer->instruction->operand_count;
    for (uint32_t i = 0; i < count; i++)
        operands[i] = spirv_operand(writer, i);
    return spirv_emit_glsl(writer, glsl_variant(writer, spelling - SPIRV_GLSL_BIT), all, 1 + count);
}

SpirvId spirv_splat(Writer *writer, SpirvId value, IrScalar scalar, uint32_t lanes) {
    if (lanes == 1)
        return value;
    uint32_t base = PUSH(writer, spirv_vector_type(writer, scalar, lanes));
    for (uint32_t i = 0; i < lanes; i++)
        spirv_push(writer, value);
    return spirv_emit_pushed(writer, SpvOpCompositeConstruct, base);
}

SpirvId spirv_select(Writer *writer, const IrType *type, SpirvId condition, SpirvId a, SpirvId b) {
    if (type->kind == IR_TYPE_VECTOR && writer->version < SPIRV_1_4)
        condition = spirv_splat(writer, condition, IR_BOOL, type->count);
    return EMIT(writer, SpvOpSelect, spirv_type_id(writer, type), condition, a, b);
}

static SpirvId write_select(Writer *writer) {
    IrValue condition = writer->operands[0];
    if (writer->version >= SPIRV_1_4 && spirv_splat_source(writer, condition))
        condition = spirv_splat_source(writer, condition);
    else if (spirv_operand_type(writer, 0)->kind == IR_TYPE_VECTOR)
        return spirv_emit_plainly(writer, SpvOpSelect);
    SpirvId test = spirv_value_id(writer, condition), if_true = spirv_operand(writer, 1);
    return spirv_select(writer, writer->instruction->type, test, if_true, spirv_operand(writer, 2));
}

static SpirvId one(Writer *writer, IrScalar scalar, uint32_t lanes) {
    uint64_t bits = ir_scalar_is_float(scalar) ? float_to_bits(1, ir_scalar_bits(scalar)) : 1;
    return spirv_splat_constant(writer, scalar, lanes, bits);
}

static SpirvId convert_integer(Writer *writer, SpirvId value, IrScalar from, IrScalar to,
                               uint32_t lanes) {
    SpirvId type = spirv_vector_type(writer, to, lanes);
    unsigned width = ir_scalar_bits(to);
    if (ir_scalar_bits(from) == width)
        return EMIT(writer, SpvOpBitcast, type, value);
    if (ir_scalar_is_signed(from) || ir_scalar_bits(from) > width)
        return EMIT(writer, SpvOpSConvert, type, value);
    if (!ir_scalar_is_signed(to))
        return EMIT(writer, SpvOpUConvert, type, value);
    // OpUConvert must give an unsigned type.
    SpirvId wide = spirv_vector_type(writer, width == 64 ? IR_U64 : IR_U32, lanes);
    return EMIT(writer, SpvOpBitcast, type, EMIT(writer, SpvOpUConvert, wide, value));
}

SpirvId spirv_convert(Writer *writer, SpirvId value, IrScalar from, IrScalar to, uint32_t lanes) {
    SpirvId from_lane = spirv_vector_type(writer, from, 1);
    if (from_lane == spirv_vector_type(writer, to, 1))
        return value;
    SpirvId type = spirv_vector_type(writer, to, lanes);
    bool from_float = ir_scalar_is_float(from);
    if (from == IR_BOOL)
        return EMIT(writer, SpvOpSelect, type, value, one(writer, to, lanes),
                    spirv_splat_constant(writer, to, lanes, 0));
    if (to == IR_BOOL)
        return EMIT(writer, from_float ? SpvOpFUnordNotEqual : SpvOpINotEqual, type, value,
                    spirv_splat_constant(writer, from, lanes, 0));
    if (from_float && ir_scalar_is_float(to))
        return EMIT(writer, SpvOpFConvert, type, value);
    if (from_float)
        return EMIT(writer, ir_scalar_is_signed(to) ? SpvOpConvertFToS : SpvOpConvertFToU, type,
                    value);
    if (ir_scalar_is_float(to))
        return EMIT(writer, ir_scalar_is_signed(from) ? SpvOpConvertSToF : SpvOpConvertUToF, type,
                    value);
    return convert_integer(writer, value, from, to, lanes);
}

static SpirvId write_bitcast(Writer *writer) {
    const IrType *from = spirv_operand_type(writer, 0);
    const IrType *to = writer->instruction->type;
    SpirvId from_id = spirv_type_id(writer, from);
    if (from_id == spirv_result_type(writer))
        return spirv_operand(writer, 0);
    if (from->kind == IR_TYPE_POINTER && to->kind == IR_TYPE_SCALAR)
        return spirv_emit_plainly(writer, SpvOpConvertPtrToU);
    if (from->kind == IR_TYPE_SCALAR && to->kind == IR_TYPE_POINTER)
        return spirv_emit_plainly(writer, SpvOpConvertUToPtr);
    return spirv_emit_plainly(writer, SpvOpBitcast);
}

static SpirvId write_multiply(Writer *writer) {
    for (uint32_t i = 0; i < 2 && ir_scalar_is_float(writer->instruction->type->scalar); i++) {
        IrValue factor = spirv_splat_source(writer, writer->operands[1 - i]);
        if (factor)
            return EMIT(writer, SpvOpVectorTimesScalar, spirv_result_type(writer),
                        spirv_operand(writer, i), spirv_value_id(writer, factor));
    }
    return write_from_table(writer);
}

static SpirvId write_matrix_multiply(Writer *writer) {
    IrTypeKind right = spirv_operand_type(writer, 1)->kind;
    if (spirv_operand_type(writer, 0)->kind == IR_TYPE_VECTOR)
        return spirv_emit_plainly(writer, SpvOpVectorTimesMatrix);
    if (right == IR_TYPE_SCALAR)
        return spirv_emit_plainly(writer, SpvOpMatrixTimesScalar);
    return spirv_emit_plainly(writer, right == IR_TYPE_VECTOR ? SpvOpMatrixTimesVector
                                                              : SpvOpMatrixTimesMatrix);
}

static SpirvId write_integer_product(Writer *writer) {
    return EMIT(writer, SpvOpIMul, spirv_type_id(writer, spirv_operand_type(writer, 0)),
                spirv_operand(writer, 0), spirv_operand(writer, 1));
}

static SpirvId write_integer_dot(Writer *writer) {
    SpirvId type = spirv_result_type(writer);
    SpirvId products = write_integer_product(writer);
    SpirvId sum = EMIT(writer, SpvOpCompositeExtract, type, products, 0);
    for (uint32_t i = 1; i < spirv_operand_type(writer, 0)->count; i++)
        sum = EMIT(writer, SpvOpIAdd, type, sum,
                   EMIT(writer, SpvOpCompositeExtract, type, products, i));
    return sum;
}

// Without maintenance8, Vulkan leaves OpSRem undefined for a negative operand, but not OpSDiv.
static SpirvId write_signed_remainder(Writer *writer) {
    SpirvId type = spirv_result_type(writer), quotient = spirv_emit_plainly(writer, SpvOpSDiv);
    return EMIT(writer, SpvOpISub, type, spirv_operand(writer, 0),
                EMIT(writer, SpvOpIMul, type, quotient, spirv_operand(writer, 1)));
}

static SpirvId write_packed_dot(Writer *writer) {
    SpirvId type = spirv_result_type(writer);
    bool is_signed = ir_scalar_is_signed(writer->instruction->type->scalar);
    SpirvId dot = EMIT(writer, is_signed ? SpvOpSDot : SpvOpUDot, type, spirv_operand(writer, 0),
                       spirv_operand(writer, 1), SpvPackedVectorFormatPackedVectorFormat4x8Bit);
    return EMIT(writer, SpvOpIAdd, type, dot, spirv_operand(writer, 2));
}

static SpirvId convert_half_bits(Writer *writer, SpirvId lane) {
    SpirvId f32x2 = spirv_vector_type(writer, IR_F32, 2);
    if (writer->instruction->op == IR_F16_TO_F32)
        return EMIT(writer, SpvOpCompositeExtract, spirv_vector_type(writer, IR_F32, 1),
                    EMIT_GLSL(writer, SpvGlslUnpackHalf2x16, f32x2, lane), 0);
    SpirvId pair = EMIT(writer, SpvOpCompositeConstruct, f32x2, lane,
                        spirv_splat_constant(writer, IR_F32, 1, 0));
    return EMIT_GLSL(writer, SpvGlslPackHalf2x16, spirv_vector_type(writer, IR_U32, 1), pair);
}

static SpirvId write_half_conversion(Writer *writer) {
    const IrType *from = spirv_operand_type(writer, 0);
    SpirvId value = spirv_operand(writer, 0);
    if (from->count == 1)
        return convert_half_bits(writer, value);
    uint32_t base = PUSH(writer, spirv_result_type(writer));
    for (uint32_t i = 0; i < from->count; i++) {
        SpirvId lane =
            EMIT(writer, SpvOpCompositeExtract, spirv_type_id(writer, from->element), value, i);
        spirv_push(writer, convert_half_bits(writer, lane));
    }
    return spirv_emit_pushed(writer, SpvOpCompositeConstruct, base);
}

SpirvId spirv_write_arithmetic(Writer *writer) {
    const IrType *type = writer->instruction->type;
    switch (writer->instruction->op) {
    case IR_SELECT:
        return write_select(writer);
    case IR_CONVERT:
        return spirv_convert(writer, spirv_operand(writer, 0),
                             spirv_operand_type(writer, 0)->scalar, type->scalar, type->count);
    case IR_BITCAST:
        return write_bitcast(writer);
    case IR_MULTIPLY:
        return write_multiply(writer);
    case IR_REMAINDER:
        if (!ir_scalar_is_signed(type->scalar))
            break;
        return write_signed_remainder(writer);
    case IR_MAD:
        if (ir_scalar_is_float(type->scalar))
            break;
        return EMIT(writer, SpvOpIAdd, spirv_result_type(writer), write_integer_product(writer),
                    spirv_operand(writer, 2));
    case IR_SATURATE:
        return EMIT_GLSL(writer, glsl_variant(writer, SpvGlslNClamp), spirv_result_type(writer),
                         spirv_operand(writer, 0),
                         spirv_splat_constant(writer, type->scalar, type->count, 0),
                         one(writer, type->scalar, type->count));
    case IR_DOT:
        if (ir_scalar_is_float(type->scalar))
            break;
        return write_integer_dot(writer);
    case IR_MATRIX_MULTIPLY:
        return write_matrix_multiply(writer);
    case IR_F32_TO_F16:
    case IR_F16_TO_F32:
        return write_half_conversion(writer);
    case IR_DOT4_ADD_PACKED:
        return write_packed_dot(writer);
    default:
        break;
    }
    return write_from_table(writer);
}
