// Operations across the lanes of a wave or a quad.
#include "dxil/write/writer.h"

static const uint8_t wave_ops[IR_OP_COUNT] = {
    [IR_WAVE_IS_FIRST] = DXIL_WAVE_IS_FIRST_LANE,
    [IR_WAVE_ANY] = DXIL_WAVE_ANY_TRUE,
    [IR_WAVE_ALL] = DXIL_WAVE_ALL_TRUE,
    [IR_WAVE_ALL_EQUAL] = DXIL_WAVE_ACTIVE_ALL_EQUAL,
    [IR_WAVE_BALLOT] = DXIL_WAVE_ACTIVE_BALLOT,
    [IR_WAVE_COUNT_BITS] = DXIL_WAVE_ALL_BIT_COUNT,
    [IR_WAVE_PREFIX_COUNT_BITS] = DXIL_WAVE_PREFIX_BIT_COUNT,
    [IR_WAVE_READ_FIRST] = DXIL_WAVE_READ_LANE_FIRST,
    [IR_WAVE_READ_LANE] = DXIL_WAVE_READ_LANE_AT,
    [IR_WAVE_REDUCE] = DXIL_WAVE_ACTIVE_OP,
    [IR_WAVE_PREFIX] = DXIL_WAVE_PREFIX_OP,
    [IR_WAVE_MATCH] = DXIL_WAVE_MATCH,
    [IR_WAVE_MULTI_PREFIX] = DXIL_WAVE_MULTI_PREFIX_OP,
    [IR_QUAD_SWAP] = DXIL_QUAD_OP,
    [IR_QUAD_READ_LANE] = DXIL_QUAD_READ_LANE_AT,
    [IR_QUAD_ANY] = DXIL_QUAD_VOTE,
    [IR_QUAD_ALL] = DXIL_QUAD_VOTE,
};

// Fills in the arguments after the value, and returns the operation.
static DxilOp wave_arguments(Writer *w, const IrInstruction *instruction, const IrValue *operands,
                             IrScalar scalar, BcValue *rest) {
    static const uint8_t multi_prefix_kinds[] = {[IR_COMBINE_ADD] = 0,
                                                 [IR_COMBINE_AND] = 1,
                                                 [IR_COMBINE_OR] = 2,
                                                 [IR_COMBINE_XOR] = 3,
                                                 [IR_COMBINE_MULTIPLY] = 4};
    DxilOp op = wave_ops[instruction->op];
    BcValue is_unsigned = dxil_byte(w, !ir_scalar_is_signed(scalar) && !ir_scalar_is_float(scalar));
    IrCombine how = instruction->imm;
    bool is_bitwise = how == IR_COMBINE_AND || how == IR_COMBINE_OR || how == IR_COMBINE_XOR;
    if (op == DXIL_WAVE_ACTIVE_OP && is_bitwise) {
        rest[0] = dxil_byte(w, how == IR_COMBINE_AND ? 0 : how == IR_COMBINE_OR ? 1 : 2);
        return DXIL_WAVE_ACTIVE_BIT;
    }
    if (op == DXIL_WAVE_MULTI_PREFIX_OP) {
        dxil_list_lanes(w, operands[1], rest);
        rest[4] = dxil_byte(w, multi_prefix_kinds[how]);
        rest[5] = is_bitwise ? dxil_byte(w, 0) : is_unsigned;
        return scalar == IR_BOOL && how == IR_COMBINE_ADD ? DXIL_WAVE_MULTI_PREFIX_BIT_COUNT : op;
    }
    rest[0] = instruction->operand_count > 1
                  ? dxil_operand(w, operands[1])
                  : dxil_byte(w, op == DXIL_QUAD_VOTE ? instruction->op == IR_QUAD_ALL
                                                      : instruction->imm);
    rest[1] = is_unsigned;
    return op;
}

BcValue dxil_write_wave(Writer *w, const IrInstruction *instruction, const IrValue *operands) {
    IrValue value = instruction->operand_count > 0 ? operands[0] : IR_NONE;
    IrScalar scalar = dxil_ir_type(w, value)->scalar;
    BcValue arguments[7] = {dxil_operand(w, value)};
    DxilOp op = wave_arguments(w, instruction, operands, scalar, arguments + 1);
    dxil_note_wave_op(w);
    return dxil_call(w, op, value ? dxil_type_of(w, arguments[0]) : NULL, arguments,
                     COUNT_OF(arguments));
}
