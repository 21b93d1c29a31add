// Operations across the lanes of a wave or a quad.
#include "dxil/write/writer.h"

static const struct WaveRow {
    uint16_t op;
    bool is_overloaded;
} wave_rows[IR_OP_COUNT] = {
    [IR_WAVE_IS_FIRST] = {DXIL_WAVE_IS_FIRST_LANE, false},
    [IR_WAVE_ANY] = {DXIL_WAVE_ANY_TRUE, false},
    [IR_WAVE_ALL] = {DXIL_WAVE_ALL_TRUE, false},
    [IR_WAVE_ALL_EQUAL] = {DXIL_WAVE_ACTIVE_ALL_EQUAL, true},
    [IR_WAVE_BALLOT] = {DXIL_WAVE_ACTIVE_BALLOT, false},
    [IR_WAVE_COUNT_BITS] = {DXIL_WAVE_ALL_BIT_COUNT, false},
    [IR_WAVE_PREFIX_COUNT_BITS] = {DXIL_WAVE_PREFIX_BIT_COUNT, false},
    [IR_WAVE_READ_FIRST] = {DXIL_WAVE_READ_LANE_FIRST, true},
    [IR_WAVE_READ_LANE] = {DXIL_WAVE_READ_LANE_AT, true},
    [IR_WAVE_REDUCE] = {DXIL_WAVE_ACTIVE_OP, true},
    [IR_WAVE_PREFIX] = {DXIL_WAVE_PREFIX_OP, true},
    [IR_WAVE_MATCH] = {DXIL_WAVE_MATCH, true},
    [IR_WAVE_MULTI_PREFIX] = {DXIL_WAVE_MULTI_PREFIX_OP, true},
    [IR_QUAD_SWAP] = {DXIL_QUAD_OP, true},
    [IR_QUAD_READ_LANE] = {DXIL_QUAD_READ_LANE_AT, true},
    [IR_QUAD_ANY] = {DXIL_QUAD_VOTE, true},
    [IR_QUAD_ALL] = {DXIL_QUAD_VOTE, true},
};

// Fills in the arguments after the value, and returns the operation.
static DxilOp wave_arguments(Writer *w, const IrInstruction *instruction, const IrValue *operands,
                             IrScalar scalar, BcValue *rest) {
    static const uint8_t multi_prefix_kinds[] = {[IR_COMBINE_ADD] = 0,
                                                 [IR_COMBINE_AND] = 1,
                                                 [IR_COMBINE_OR] = 2,
                                                 [IR_COMBINE_XOR] = 3,
                                                 [IR_COMBINE_MULTIPLY] = 4};
    DxilOp op = wave_rows[instruction->op].op;
    BcValue is_unsigned = dxil_byte(w, !ir_scalar_is_signed(scalar) && !ir_scalar_is_float(scalar));
    if (op == DXIL_WAVE_ACTIVE_OP && instruction->imm >= IR_COMBINE_AND) {
        rest[0] = dxil_byte(w, instruction->imm - IR_COMBINE_AND);
        return DXIL_WAVE_ACTIVE_BIT;
    }
    if (op == DXIL_WAVE_MULTI_PREFIX_OP) {
        memcpy(rest, dxil_lanes(w, operands[1]), 4 * sizeof *rest);
        rest[4] = dxil_byte(w, multi_prefix_kinds[instruction->imm]);
        rest[5] = is_unsigned;
        return scalar == IR_BOOL && instruction->imm == IR_COMBINE_ADD
                   ? DXIL_WAVE_MULTI_PREFIX_BIT_COUNT
                   : op;
    }
    rest[0] = instruction->operand_count > 1
                  ? dxil_defined(w, dxil_scalar(w, operands[1]))
                  : dxil_byte(w, op == DXIL_QUAD_VOTE ? instruction->op == IR_QUAD_ALL
                                                      : instruction->imm);
    rest[1] = is_unsigned;
    return op;
}

// Before model 6.7, a quad votes by reading its three other lanes.
static BcValue vote_by_swapping(Writer *w, IrOp op, BcValue value) {
    BcValue own = dxil_convert(w, value, IR_BOOL, IR_U32), all = own;
    for (uint32_t direction = 0; direction < 3; direction++) {
        BcValue other = dxil_call(w, DXIL_QUAD_OP, w->scalar_types[IR_U32],
                                  BC_LIST(own, dxil_byte(w, direction)));
        all = dxil_binary(w, op == IR_QUAD_ANY ? IR_OR : IR_AND, IR_U32, all, other);
    }
    return dxil_convert(w, all, IR_U32, IR_BOOL);
}

Lanes dxil_write_wave(Writer *w, const IrInstruction *instruction, const IrValue *operands) {
    const IrType *type =
        instruction->operand_count ? dxil_ir_type(w, operands[0]) : instruction->type;
    BcValue arguments[7] = {0}, *result = dxil_new_lanes(w, max_u32(type->count, 4));
    DxilOp op = wave_arguments(w, instruction, operands, type->scalar, arguments + 1);
    bool is_overloaded =
        wave_rows[instruction->op].is_overloaded && op != DXIL_WAVE_MULTI_PREFIX_BIT_COUNT;
    IrScalar scalar = is_overloaded && !dxil_has_overload(op, w->scalar_types[type->scalar])
                          ? IR_U32
                          : type->scalar;
    dxil_note_wave_op(w);
    for (uint32_t i = 0; i < type->count; i++) {
        if (instruction->operand_count)
            arguments[0] = dxil_convert(w, dxil_defined(w, dxil_lanes(w, operands[0])[i]),
                                        type->scalar, scalar);
        BcValue call = op == DXIL_QUAD_VOTE && w->program->model < 67
                           ? vote_by_swapping(w, instruction->op, arguments[0])
                           : dxil_call(w, op, is_overloaded ? w->scalar_types[scalar] : NULL,
                                       arguments, COUNT_OF(arguments));
        if (dxil_type_of(w, call)->kind != BC_TYPE_STRUCT) {
            result[i] = scalar == type->scalar ? call : dxil_convert(w, call, scalar, type->scalar);
            continue;
        }
        for (uint32_t j = 0; j < 4; j++)
            result[j] = i == 0
                            ? dxil_extract(w, call, j)
                            : dxil_binary(w, IR_AND, IR_U32, result[j], dxil_extract(w, call, j));
    }
    return result;
}
