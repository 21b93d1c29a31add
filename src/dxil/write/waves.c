// Operations across the lanes of a wave or a quad, and those of a pixel shader.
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

// Pixels

void dxil_discard(Writer *w, BcValue condition) {
    condition = dxil_defined(w, condition);
    if (w->discarded)
        dxil_store_to(w, w->discarded,
                      dxil_select(w, condition, dxil_u32(w, 1), dxil_load_from(w, w->discarded)));
    dxil_call(w, DXIL_DISCARD, NULL, &condition, 1);
}

// Before model 6.6, a helper is a pixel that covers no sample, or has been discarded.
static BcValue is_helper_lane(Writer *w) {
    if (w->program->model >= 66 || (!w->entry && w->program->stage == STAGE_LIBRARY))
        return dxil_call(w, DXIL_IS_HELPER_LANE, NULL, NULL, 0);
    if (!w->discarded)
        return dxil_number(w, IR_BOOL, false);
    BcValue is_outside = dxil_binary(w, IR_EQUAL, IR_U32,
                                     dxil_call(w, DXIL_COVERAGE, NULL, NULL, 0), dxil_u32(w, 0));
    return dxil_binary(w, IR_OR, IR_BOOL, is_outside,
                       dxil_convert(w, dxil_load_from(w, w->discarded), IR_U32, IR_BOOL));
}

static BcValue derivative(Writer *w, bool is_y, IrDerivative kind, IrScalar scalar, BcValue value) {
    IrScalar used = scalar == IR_F64 ? IR_F32 : scalar;
    if (bc_is_constant(bc_info(w->module, value)->op))
        return dxil_number(w, scalar, 0);
    DxilOp op = (kind == IR_DERIVATIVE_FINE ? DXIL_DERIV_FINE_X : DXIL_DERIV_COARSE_X) + is_y;
    return dxil_convert(
        w, dxil_call(w, op, w->scalar_types[used], BC_LIST(dxil_convert(w, value, scalar, used))),
        used, scalar);
}

static BcValue interpolate(Writer *w, const IrInstruction *instruction, const IrValue *operands,
                           uint32_t lane) {
    Place place = *dxil_place(w, operands[0]);
    if (place.type->kind == IR_TYPE_VECTOR)
        place = dxil_step(w, &place, dxil_u32(w, lane));
    const GlobalFacts *facts = &w->globals[ir_value_index(place.global->value)];
    uint64_t vertex = 0;
    if (facts->signature != DXIL_INPUTS || place.column.dynamic)
        dxil_unsupported(w, "evaluating this input");
    BcValue arguments[5] = {dxil_u32(w, facts->number), dxil_offset_value(w, place.offset),
                            dxil_byte(w, place.column.constant)};
    for (uint32_t i = 0; instruction->operand_count > 1 && i < dxil_ir_type(w, operands[1])->count;
         i++)
        arguments[3 + i] = dxil_lanes(w, operands[1])[i];
    if (instruction->op == IR_INPUT_AT_VERTEX) {
        if (!bc_constant_bits(w->module, arguments[3], &vertex) || vertex > 2)
            job_error(w->job, w->loc, "the vertex must be a constant from 0 to 2");
        arguments[3] = dxil_byte(w, (uint32_t)vertex);
    }
    static const uint8_t ops[] = {DXIL_EVAL_CENTROID, DXIL_EVAL_SAMPLE_INDEX, DXIL_EVAL_SNAPPED,
                                  DXIL_ATTRIBUTE_AT_VERTEX};
    return dxil_call(w, ops[instruction->op - IR_INPUT_AT_CENTROID],
                     w->scalar_types[place.type->scalar], arguments, COUNT_OF(arguments));
}

static BcValue pixel_lane(Writer *w, const IrInstruction *instruction, const IrValue *operands,
                          uint32_t lane) {
    IrScalar scalar = instruction->type->scalar;
    switch (instruction->op) {
    case IR_DERIVATIVE_X:
    case IR_DERIVATIVE_Y:
        return derivative(w, instruction->op == IR_DERIVATIVE_Y, instruction->imm, scalar,
                          dxil_lanes(w, operands[0])[lane]);
    case IR_FWIDTH: {
        BcValue value = dxil_lanes(w, operands[0])[lane];
        BcValue across =
            dxil_unary(w, IR_ABS, scalar, derivative(w, false, instruction->imm, scalar, value));
        return dxil_binary(
            w, IR_ADD, scalar, across,
            dxil_unary(w, IR_ABS, scalar, derivative(w, true, instruction->imm, scalar, value)));
    }
    case IR_IS_HELPER_LANE:
        return is_helper_lane(w);
    case IR_TARGET_SAMPLE_COUNT:
        return dxil_call(w, DXIL_RENDER_TARGET_GET_SAMPLE_COUNT, NULL, NULL, 0);
    case IR_TARGET_SAMPLE_POSITION:
        return dxil_extract(w,
                            dxil_call(w, DXIL_RENDER_TARGET_GET_SAMPLE_POSITION, NULL,
                                      dxil_lanes(w, operands[0]), 1),
                            lane);
    default:
        return interpolate(w, instruction, operands, lane);
    }
}

Lanes dxil_write_pixel(Writer *w, const IrInstruction *instruction, const IrValue *operands) {
    if (instruction->op == IR_DISCARD) {
        dxil_discard(w, dxil_number(w, IR_BOOL, true));
        return NULL;
    }
    BcValue *result = dxil_new_lanes(w, instruction->type->count);
    for (uint32_t i = 0; i < instruction->type->count; i++)
        result[i] = pixel_lane(w, instruction, operands, i);
    return result;
}
