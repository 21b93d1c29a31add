// A pixel shader's operations: discarding, derivatives, and evaluating an input at another place.
#include "dxil/write/writer.h"

// Before model 6.6, a flag says that a pixel is a helper: it covers no sample, or has been
// discarded. A library's functions share the flag, by the name that dxc's linker knows.
static BcValue helper_flag(Writer *w) {
    if (!w->helper_flag) {
        BcSymbol *flag = bc_new_symbol(w->module, atom_intern(&w->job->atoms, STR("dx.ishelper")),
                                       w->scalar_types[IR_U32], BC_SPACE_DEFAULT);
        flag->linkage = BC_INTERNAL;
        flag->initialiser = dxil_u32(w, 0);
        w->helper_flag = flag->value;
    }
    return w->helper_flag;
}

void dxil_start_pixel(Writer *w) {
    if (!w->tracks_helpers)
        return;
    BcValue coverage = dxil_call(w, DXIL_COVERAGE, NULL, NULL, 0);
    BcValue is_outside = dxil_binary(w, IR_EQUAL, IR_U32, coverage, dxil_u32(w, 0));
    BcValue flag = helper_flag(w);
    dxil_store_to(w, flag, dxil_convert(w, is_outside, IR_BOOL, IR_U32));
}

void dxil_discard(Writer *w, BcValue condition) {
    condition = dxil_defined(w, condition);
    if (w->tracks_helpers) {
        BcValue flag = helper_flag(w), before = dxil_load_from(w, flag);
        dxil_store_to(w, flag, dxil_select(w, condition, dxil_u32(w, 1), before));
    }
    dxil_call(w, DXIL_DISCARD, NULL, &condition, 1);
}

static BcValue is_helper_lane(Writer *w) {
    if (w->entry && w->entry->stage != STAGE_PIXEL)
        return dxil_number(w, IR_BOOL, false);
    if (w->program->model >= 66)
        return dxil_call(w, DXIL_IS_HELPER_LANE, NULL, NULL, 0);
    return dxil_convert(w, dxil_load_from(w, helper_flag(w)), IR_U32, IR_BOOL);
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
    const GlobalFacts *facts = dxil_global_facts(w, place.global);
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
