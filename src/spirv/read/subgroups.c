// The OpGroupNonUniform instructions. Their first operand, the scope, is always the subgroup.
#include "spirv/read/rules.h"

enum { BALLOT_WORDS = 4, WORD_BITS = 32 };

// From OpGroupNonUniformIAdd on: the op that combines two lanes, with its IrCombine as `imm`.
static const Rule combinations[] = {
    {IR_ADD, AS_GIVEN, IR_COMBINE_ADD, false},           // IAdd
    {IR_ADD, AS_GIVEN, IR_COMBINE_ADD, false},           // FAdd
    {IR_MULTIPLY, AS_GIVEN, IR_COMBINE_MULTIPLY, false}, // IMul
    {IR_MULTIPLY, AS_GIVEN, IR_COMBINE_MULTIPLY, false}, // FMul
    {IR_MIN, AS_SIGNED, IR_COMBINE_MIN, false},          // SMin
    {IR_MIN, AS_UNSIGNED, IR_COMBINE_MIN, false},        // UMin
    {IR_MIN, AS_GIVEN, IR_COMBINE_MIN, false},           // FMin
    {IR_MAX, AS_SIGNED, IR_COMBINE_MAX, false},          // SMax
    {IR_MAX, AS_UNSIGNED, IR_COMBINE_MAX, false},        // UMax
    {IR_MAX, AS_GIVEN, IR_COMBINE_MAX, false},           // FMax
    {IR_AND, AS_GIVEN, IR_COMBINE_AND, false},           // BitwiseAnd
    {IR_OR, AS_GIVEN, IR_COMBINE_OR, false},             // BitwiseOr
    {IR_XOR, AS_GIVEN, IR_COMBINE_XOR, false},           // BitwiseXor
    {IR_AND, AS_GIVEN, IR_COMBINE_AND, false},           // LogicalAnd
    {IR_OR, AS_GIVEN, IR_COMBINE_OR, false},             // LogicalOr
    {IR_XOR, AS_GIVEN, IR_COMBINE_XOR, false},           // LogicalXor
};

static IrValue read_combination(Reader *reader, const Operation *operation) {
    IrBuilder *builder = reader->builder;
    Rule rule = combinations[operation->opcode - SpvOpGroupNonUniformIAdd];
    SpvGroupOperation kind = operation->operands[1];
    if (kind > SpvGroupOperationExclusiveScan)
        spirv_read_refuse_entry(reader, SpvKindGroupOperation, kind);
    IrValue value = rule.operands == AS_GIVEN ? spirv_read_value(reader, operation->operands[2])
                                              : spirv_read_signed(reader, operation->operands[2],
                                                                  rule.operands == AS_SIGNED);
    IrValue result =
        IR_EMIT(builder, kind == SpvGroupOperationReduce ? IR_WAVE_REDUCE : IR_WAVE_PREFIX,
                ir_type_of(builder, value), rule.imm, value);
    if (kind == SpvGroupOperationInclusiveScan)
        result = ir_binary(builder, rule.op, result, value);
    return ir_convert(builder, result, operation->type->scalar);
}

static IrValue count_ballot(Reader *reader, const Operation *operation) {
    IrBuilder *builder = reader->builder;
    const IrType *word = ir_scalar_type(reader->module, IR_U32);
    SpvGroupOperation kind = operation->operands[1];
    IrValue ballot = spirv_read_as(reader, operation->operands[2], IR_U32);
    IrValue zero = ir_constant_u32(reader->module, 0), sum = zero;
    IrValue left = spirv_read_lanes(reader, kind == SpvGroupOperationReduce ? IR_SV_LANE_COUNT
                                                                            : IR_SV_LANE_INDEX);
    if (kind == SpvGroupOperationInclusiveScan)
        left = ir_binary(builder, IR_ADD, left, ir_constant_u32(reader->module, 1));
    for (uint32_t i = 0; i < BALLOT_WORDS; i++) {
        IrValue taken =
            ir_binary(builder, IR_MIN, left, ir_constant_u32(reader->module, WORD_BITS));
        IrValue bits =
            IR_EMIT(builder, IR_EXTRACT_BITS, word, 0, ir_extract(builder, ballot, i), zero, taken);
        sum = ir_binary(builder, IR_ADD, sum, IR_EMIT(builder, IR_COUNT_BITS, word, 0, bits));
        left = ir_binary(builder, IR_SUBTRACT, left, taken);
    }
    return ir_convert(builder, sum, operation->type->scalar);
}

static IrValue ballot_bit(Reader *reader, IrValue ballot, IrValue lane) {
    IrBuilder *builder = reader->builder;
    IrValue width = ir_constant_u32(reader->module, WORD_BITS);
    IrValue word =
        IR_EMIT(builder, IR_EXTRACT_LANE, ir_type_of(builder, lane), 0,
                ir_convert(builder, ballot, IR_U32), ir_binary(builder, IR_DIVIDE, lane, width));
    word = ir_binary(builder, IR_SHIFT_RIGHT, word, ir_binary(builder, IR_REMAINDER, lane, width));
    return ir_convert(builder, ir_binary(builder, IR_AND, word, ir_constant_u32(reader->module, 1)),
                      IR_BOOL);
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
    if (opcode >= SpvOpGroupNonUniformIAdd && opcode <= SpvOpGroupNonUniformLogicalXor)
        return read_combination(reader, operation);
    if (opcode == SpvOpGroupNonUniformBallotBitCount)
        return count_ballot(reader, operation);
    if (opcode == SpvOpGroupNonUniformElect)
        return ir_emit(builder, IR_WAVE_IS_FIRST, type, 0, NULL, 0);
    if (opcode == SpvOpGroupNonUniformQuadAllKHR || opcode == SpvOpGroupNonUniformQuadAnyKHR)
        return IR_EMIT(builder,
                       opcode == SpvOpGroupNonUniformQuadAllKHR ? IR_QUAD_ALL : IR_QUAD_ANY, type,
                       0, spirv_read_value(reader, operation->operands[0]));
    if (operation->count < 2)
        spirv_read_refuse(reader, spirv_value_name(SpvKindOpcode, opcode));
    IrValue value = spirv_read_value(reader, operation->operands[1]);
    IrValue lane =
        operation->count > 2 ? spirv_read_as(reader, operation->operands[2], IR_U32) : IR_NONE;
    switch (opcode) {
    case SpvOpGroupNonUniformAll:
        return IR_EMIT(builder, IR_WAVE_ALL, type, 0, value);
    case SpvOpGroupNonUniformAny:
        return IR_EMIT(builder, IR_WAVE_ANY, type, 0, value);
    case SpvOpGroupNonUniformAllEqual:
        return all_equal(reader, type, value);
    case SpvOpGroupNonUniformBroadcastFirst:
        return IR_EMIT(builder, IR_WAVE_READ_FIRST, type, 0, value);
    case SpvOpGroupNonUniformBallot:
        return IR_EMIT(builder, IR_WAVE_BALLOT, type, 0, value);
    case SpvOpGroupNonUniformInverseBallot:
    case SpvOpGroupNonUniformBallotBitExtract:
        return ballot_bit(reader, value, lane ? lane : spirv_read_lanes(reader, IR_SV_LANE_INDEX));
    case SpvOpGroupNonUniformBroadcast:
    case SpvOpGroupNonUniformShuffle:
        return IR_EMIT(builder, IR_WAVE_READ_LANE, type, 0, value, lane);
    case SpvOpGroupNonUniformShuffleXor:
        return read_relative(reader, type, IR_XOR, value, lane);
    case SpvOpGroupNonUniformShuffleUp:
        return read_relative(reader, type, IR_SUBTRACT, value, lane);
    case SpvOpGroupNonUniformShuffleDown:
        return read_relative(reader, type, IR_ADD, value, lane);
    case SpvOpGroupNonUniformQuadBroadcast:
        return IR_EMIT(builder, IR_QUAD_READ_LANE, type, 0, value, lane);
    case SpvOpGroupNonUniformQuadSwap:
        return IR_EMIT(builder, IR_QUAD_SWAP, type,
                       spirv_read_number(reader, operation->operands[2]) % 3, value);
    default:
        spirv_read_refuse(reader, spirv_value_name(SpvKindOpcode, opcode));
    }
}
