// The instructions that are one op of the IR: the writer's spellings, inverted, and a few more.
#include "spirv/read/rules.h"

// What the writer never writes for an op, or writes for two, or what converts in another way.
static const struct {
    uint16_t spelling;
    Rule rule;
} exceptions[] = {
    {SpvOpSRem, {.op = IR_REMAINDER, .operands = AS_SIGNED}},
    {SpvOpMatrixTimesScalar, {.op = IR_MATRIX_MULTIPLY}},
    {SpvOpVectorTimesMatrix, {.op = IR_MATRIX_MULTIPLY}},
    {SpvOpMatrixTimesVector, {.op = IR_MATRIX_MULTIPLY}},
    {SpvOpMatrixTimesMatrix, {.op = IR_MATRIX_MULTIPLY}},
    {SpvOpLogicalNotEqual, {.op = IR_NOT_EQUAL}},
    {SpvOpLogicalOr, {.op = IR_OR}},
    {SpvOpLogicalAnd, {.op = IR_AND}},
    {SpvOpFUnordLessThan, {.op = IR_GREATER_EQUAL, .is_negated = true}},
    {SpvOpFUnordGreaterThan, {.op = IR_LESS_EQUAL, .is_negated = true}},
    {SpvOpFUnordLessThanEqual, {.op = IR_GREATER, .is_negated = true}},
    {SpvOpFUnordGreaterThanEqual, {.op = IR_LESS, .is_negated = true}},
    {SpvOpBitFieldInsert, {.op = IR_INSERT_BITS}},
    {SpvOpBitCount, {.op = IR_COUNT_BITS, .operands = AS_UNSIGNED}},
    {SpvOpDPdxFine, {.op = IR_DERIVATIVE_X, .imm = IR_DERIVATIVE_FINE}},
    {SpvOpDPdyFine, {.op = IR_DERIVATIVE_Y, .imm = IR_DERIVATIVE_FINE}},
    {SpvOpFwidthFine, {.op = IR_FWIDTH, .imm = IR_DERIVATIVE_FINE}},
    {SpvOpDPdxCoarse, {.op = IR_DERIVATIVE_X, .imm = IR_DERIVATIVE_COARSE}},
    {SpvOpDPdyCoarse, {.op = IR_DERIVATIVE_Y, .imm = IR_DERIVATIVE_COARSE}},
    {SpvOpFwidthCoarse, {.op = IR_FWIDTH, .imm = IR_DERIVATIVE_COARSE}},
    {SpvOpAtomicLoad, {.op = IR_ATOMIC, .imm = IR_COMBINE_OR}},
    {SpvOpAtomicStore, {.op = IR_ATOMIC, .imm = IR_COMBINE_EXCHANGE}},
    {SpvOpAtomicIIncrement, {.op = IR_ATOMIC, .imm = IR_COMBINE_ADD}},
    {SpvOpAtomicIDecrement, {.op = IR_ATOMIC, .imm = IR_COMBINE_ADD}},
    {SpvOpAtomicISub, {.op = IR_ATOMIC, .imm = IR_COMBINE_ADD}},
    {SpvOpGroupNonUniformBroadcast, {.op = IR_WAVE_READ_LANE}},
    {SPIRV_GLSL(Round), {.op = IR_ROUND}},
    {SPIRV_GLSL(FMin), {.op = IR_MIN}},
    {SPIRV_GLSL(FMax), {.op = IR_MAX}},
    {SPIRV_GLSL(FClamp), {.op = IR_CLAMP}},
    {SPIRV_GLSL(Fma), {.op = IR_FMA}},
    {SPIRV_GLSL(Refract), {.op = IR_REFRACT, .operands = AS_FIRST}},
    {SPIRV_GLSL(FindILsb), {.op = IR_FIRST_BIT_LOW, .operands = AS_UNSIGNED}},
    {SPIRV_GLSL(PackSnorm4x8), {.op = IR_PACK, .imm = IR_PACKING_SNORM_4X8}},
    {SPIRV_GLSL(PackUnorm4x8), {.op = IR_PACK, .imm = IR_PACKING_UNORM_4X8}},
    {SPIRV_GLSL(PackSnorm2x16), {.op = IR_PACK, .imm = IR_PACKING_SNORM_2X16}},
    {SPIRV_GLSL(PackUnorm2x16), {.op = IR_PACK, .imm = IR_PACKING_UNORM_2X16}},
    {SPIRV_GLSL(PackHalf2x16), {.op = IR_PACK, .imm = IR_PACKING_FLOAT_2X16}},
    {SPIRV_GLSL(UnpackSnorm4x8), {.op = IR_UNPACK, .imm = IR_PACKING_SNORM_4X8}},
    {SPIRV_GLSL(UnpackUnorm4x8), {.op = IR_UNPACK, .imm = IR_PACKING_UNORM_4X8}},
    {SPIRV_GLSL(UnpackSnorm2x16), {.op = IR_UNPACK, .imm = IR_PACKING_SNORM_2X16}},
    {SPIRV_GLSL(UnpackUnorm2x16), {.op = IR_UNPACK, .imm = IR_PACKING_UNORM_2X16}},
    {SPIRV_GLSL(UnpackHalf2x16), {.op = IR_UNPACK, .imm = IR_PACKING_FLOAT_2X16}},
};

typedef union PackedRule {
    Rule rule;
    uint32_t bits;
} PackedRule;

static void add_rule(Reader *reader, uint32_t spelling, Rule rule) {
    if (spelling != 0 && spelling != SPIRV_UNCHANGED)
        map_put(reader->arena, &reader->rules, spelling, (PackedRule){rule}.bits);
}

// `either` is for an instruction that takes integers of both signs.
static void invert(Reader *reader, const SpirvSpellings *row, uint8_t op, uint8_t imm,
                   uint8_t either) {
    add_rule(reader, row->for_signed, (Rule){op, AS_SIGNED, imm, false});
    add_rule(reader, row->for_unsigned,
             (Rule){op, row->for_unsigned == row->for_signed ? either : AS_UNSIGNED, imm, false});
    add_rule(reader, row->for_float, (Rule){op, AS_GIVEN, imm, false});
    add_rule(reader, row->for_bool, (Rule){op, AS_GIVEN, imm, false});
}

void spirv_read_index_rules(Reader *reader) {
    for (IrOp op = 0; op < IR_OP_COUNT; op++)
        if (ir_op_is(op, IR_CLASSES_NUMERIC | IR_CLASS_DERIVATIVE | IR_CLASS_WAVE | IR_CLASS_QUAD))
            invert(reader, &spirv_op_spellings[op], (uint8_t)op, 0,
                   ir_op_is(op, IR_CLASS_COMPARISON) ? AS_FIRST : AS_RESULT);
    for (uint32_t combine = 0; combine < SPIRV_COMBINE_COUNT; combine++) {
        invert(reader, &spirv_atomic_spellings[combine], IR_ATOMIC, (uint8_t)combine, AS_GIVEN);
        invert(reader, &spirv_group_spellings[combine], IR_WAVE_REDUCE, (uint8_t)combine, AS_GIVEN);
    }
    for (size_t i = 0; i < COUNT_OF(exceptions); i++)
        add_rule(reader, exceptions[i].spelling, exceptions[i].rule);
}

Rule spirv_read_rule(const Reader *reader, uint32_t spelling) {
    return (PackedRule){.bits = map_get(&reader->rules, spelling)}.rule;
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
        else if (rule.op == IR_LDEXP && i == 1)
            values[i] = spirv_read_as(reader, id, IR_I32);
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
