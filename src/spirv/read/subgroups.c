// The OpGroupNonUniform instructions. Their first operand, the scope, is always the subgroup.
#include "spirv/read/rules.h"

enum { BALLOT_WORDS = 4, WORD_BITS = 32 };

// The operands. An instruction that has no group operation has its value and its lane a word
// sooner.
enum { SCOPE, GROUP_OPERATION, GROUP_VALUE, VALUE = 1, LANE };

static IrValue read_combination(Reader *reader, const Operation *operation, Rule rule) {
    static const uint8_t ops[] = {
        [IR_COMBINE_ADD] = IR_ADD, [IR_COMBINE_MULTIPLY] = IR_MULTIPLY, [IR_COMBINE_MIN] = IR_MIN,
        [IR_COMBINE_MAX] = IR_MAX, [IR_COMBINE_AND] = IR_AND,           [IR_COMBINE_OR] = IR_OR,
        [IR_COMBINE_XOR] = IR_XOR};
    IrBuilder *builder = reader->builder;
    SpvGroupOperation kind = operation->operands[GROUP_OPERATION];
    if (!spirv_spans_subgroup(kind))
        spirv_read_refuse_entry(reader, SpvKindGroupOperation, kind);
    IrValue value = rule.operands == AS_GIVEN
                        ? spirv_read_value(reader, operation->operands[GROUP_VALUE])
                        : spirv_read_signed(reader, operation->operands[GROUP_VALUE],
                                            rule.operands == AS_SIGNED);
    IrValue result =
        IR_EMIT(builder, kind == SpvGroupOperationReduce ? IR_WAVE_REDUCE : IR_WAVE_PREFIX,
                ir_type_of(builder, value), rule.imm, value);
    if (kind == SpvGroupOperationInclusiveScan)
        result = ir_binary(builder, ops[rule.imm], result, value);
    return ir_convert(builder, result, operation->type->scalar);
}

static IrValue count_ballot(Reader *reader, const Operation *operation) {
    IrBuilder *builder = reader->builder;
    const IrType *word = ir_scalar_type(reader->module, IR_U32);
    SpvGroupOperation kind = operation->operands[GROUP_OPERATION];
    IrValue ballot = spirv_read_as(reader, operation->operands[GROUP_VALUE], IR_U32);
    IrValue zero = ir_constant_u32(reader->module, 0), sum = zero;
    IrValue left = spirv_read_lanes(reader, kind == SpvGroupOperationReduce ? IR_SV_LANE_COUNT
                                                                            : IR_SV_LANE_INDEX);
    if (kind == SpvGroupOperationInclusiveScan)
        left = ir_with_number(builder, IR_ADD, left, 1);
    for (uint32_t i = 0; i < BALLOT_WORDS; i++) {
        IrValue taken = ir_with_number(builder, IR_MIN, left, WORD_BITS);
        IrValue bits =
            IR_EMIT(builder, IR_EXTRACT_BITS, word, 0, ir_extract(builder, ballot, i), zero, taken);
        sum = ir_binary(builder, IR_ADD, sum, IR_EMIT(builder, IR_COUNT_BITS, word, 0, bits));
        left = ir_binary(builder, IR_SUBTRACT, left, taken);
    }
    return ir_convert(builder, sum, operation->type->scalar);
}

static IrValue ballot_bit(Reader *reader, IrValue ballot, IrValue lane) {
    IrBuilder *builder = reader->builder;
    ballot = ir_convert(builder, ballot, IR_U32);
    IrValue word = IR_EMIT(builder, IR_EXTRACT_LANE, ir_type_of(builder, lane), 0, ballot,
                           ir_with_number(builder, IR_DIVIDE, lane, WORD_BITS));
    word = ir_binary(builder, IR_SHIFT_RIGHT, word,
                     ir_with_number(builder, IR_REMAINDER, lane, WORD_BITS));
    return ir_convert(builder, ir_with_number(builder, IR_AND, word, 1), IR_BOOL);
}

static IrValue all_equal(Reader *reader, const IrType *type, IrValue value) {
    IrBuilder *builder = reader->builder;
    IrValue all = ir_constant_bool(reader->module, true);
    for (uint32_t i = 0; i < ir_type_of(builder, value)->count; i++)
        all =
            ir_binary(builder, IR_AND, all,
                      IR_EMIT(builder, IR_WAVE_ALL_EQUAL, type, 0, ir_extract(builder, value, i)));
    return all;
}

static IrValue read_relative(Reader *reader, const IrType *type, IrOp op, IrValue value,
                             IrValue distance) {
    IrValue lane =
        ir_binary(reader->builder, op, spirv_read_lanes(reader, IR_SV_LANE_INDEX), distance);
    return IR_EMIT(reader->builder, IR_WAVE_READ_LANE, type, 0, value, lane);
}

IrValue spirv_read_subgroup(Reader *reader, const Operation *operation) {
    IrBuilder *builder = reader->builder;
    SpvOpcode opcode = operation->opcode;
    const IrType *type = operation->type;
    Rule rule = spirv_read_rule(reader, opcode);
    if (rule.op == IR_WAVE_REDUCE)
        return read_combination(reader, operation, rule);
    if (opcode == SpvOpGroupNonUniformBallotBitCount)
        return count_ballot(reader, operation);
    if (opcode == SpvOpGroupNonUniformElect)
        return ir_emit(builder, IR_WAVE_IS_FIRST, type, 0, NULL, 0);
    if (opcode == SpvOpGroupNonUniformQuadAllKHR || opcode == SpvOpGroupNonUniformQuadAnyKHR)
        return IR_EMIT(builder,
                       opcode == SpvOpGroupNonUniformQuadAllKHR ? IR_QUAD_ALL : IR_QUAD_ANY, type,
                       0, spirv_read_value(reader, operation->operands[0]));
    if (operation->count <= VALUE)
        spirv_read_refuse(reader, spirv_value_name(SpvKindOpcode, opcode));
    IrValue value = spirv_read_value(reader, operation->operands[VALUE]);
    IrValue lane = operation->count > LANE
                       ? spirv_read_as(reader, operation->operands[LANE], IR_U32)
                       : IR_NONE;
    switch (opcode) {
    case SpvOpGroupNonUniformAllEqual:
        return all_equal(reader, type, value);
    case SpvOpGroupNonUniformInverseBallot:
    case SpvOpGroupNonUniformBallotBitExtract:
        return ballot_bit(reader, value, lane ? lane : spirv_read_lanes(reader, IR_SV_LANE_INDEX));
    case SpvOpGroupNonUniformShuffleXor:
        return read_relative(reader, type, IR_XOR, value, lane);
    case SpvOpGroupNonUniformShuffleUp:
        return read_relative(reader, type, IR_SUBTRACT, value, lane);
    case SpvOpGroupNonUniformShuffleDown:
        return read_relative(reader, type, IR_ADD, value, lane);
    case SpvOpGroupNonUniformQuadSwap:
        return IR_EMIT(builder, IR_QUAD_SWAP, type,
                       spirv_read_number(reader, operation->operands[LANE]) % 3, value);
    default:
        if (!rule.op)
            spirv_read_refuse(reader, spirv_value_name(SpvKindOpcode, opcode));
        return ir_emit(builder, rule.op, type, 0, (const IrValue[]){value, lane},
                       ir_op_rows[rule.op].operand_count);
    }
}
