// A pixel shader's operations: discarding, derivatives, and evaluating an input at another place.
#include "dxil/write/writer.h"

// Before model 6.6, a flag says that a pixel is a helper: it covers no sample, or has been
// discarded. A library's functions share the flag, by the name that dxc's linker knows.
static BcValue helper_flag(Writer *w) {
    if (!w->helper_flag)
        w->helper_flag = dxil_new_internal(w, STR("dx.ishelper"), w->scalar_types[IR_U32]);
    return w->helper_flag;
}

void dxil_start_pixel(Writer *w) {
    if (!w->tracks_helpers)
        return;
    BcValue coverage = dxil_call(w, DXIL_COVERAGE, NULL, NULL, 0), flag = helper_flag(w);
    BcValue is_outside = dxil_compare(w, BC_EQ, coverage, dxil_u32(w, 0));
    dxil_store_to(w, flag, dxil_convert(w, is_outside, IR_BOOL, IR_U32));
}

static BcValue discard_if(Writer *w, IrValue condition) {
    BcValue is_gone = dxil_operand(w, condition);
    if (w->tracks_helpers) {
        BcValue flag = helper_flag(w), now = dxil_u32(w, 1);
        if (is_gone != dxil_bool(w, true))
            now = dxil_emit(w, BC_SELECT, dxil_type_of(w, now), 0,
                            BC_LIST(is_gone, now, dxil_load_from(w, flag)));
        dxil_store_to(w, flag, now);
    }
    return dxil_call(w, DXIL_DISCARD, NULL, &is_gone, 1);
}

static BcValue is_helper_lane(Writer *w) {
    if (w->program->model >= 66)
        return dxil_call(w, DXIL_IS_HELPER_LANE, NULL, NULL, 0);
    return dxil_convert(w, dxil_load_from(w, helper_flag(w)), IR_U32, IR_BOOL);
}

static BcValue interpolate(Writer *w, DxilOp op, const IrInstruction *instruction,
                           const IrValue *operands) {
    Component at = dxil_component_at(w, operands[0]);
    if (at.signature != DXIL_INPUTS)
        dxil_unsupported(w, "evaluating this input");
    BcValue arguments[5] = {0}, *where = arguments + 3;
    dxil_spell_component(w, at, arguments);
    if (instruction->operand_count > 1)
        dxil_list_lanes(w, operands[1], where);
    if (op == DXIL_ATTRIBUTE_AT_VERTEX) {
        uint64_t vertex = 0;
        if (!ir_scalar_constant(w->ir, operands[1], &vertex) || vertex > 2)
            job_error(w->job, w->loc, "the vertex must be a constant from 0 to 2");
        *where = dxil_byte(w, (uint32_t)vertex);
    }
    return dxil_call(w, op, w->scalar_types[instruction->type->scalar], arguments,
                     COUNT_OF(arguments));
}

BcValue dxil_write_pixel(Writer *w, const IrInstruction *instruction, const IrValue *operands) {
    // The second column is for a fine derivative.
    static const uint8_t pixel_ops[IR_OP_COUNT][2] = {
        [IR_DERIVATIVE_X] = {DXIL_DERIV_COARSE_X, DXIL_DERIV_FINE_X},
        [IR_DERIVATIVE_Y] = {DXIL_DERIV_COARSE_Y, DXIL_DERIV_FINE_Y},
        [IR_INPUT_AT_CENTROID] = {DXIL_EVAL_CENTROID},
        [IR_INPUT_AT_SAMPLE] = {DXIL_EVAL_SAMPLE_INDEX},
        [IR_INPUT_AT_OFFSET] = {DXIL_EVAL_SNAPPED},
        [IR_INPUT_AT_VERTEX] = {DXIL_ATTRIBUTE_AT_VERTEX},
        [IR_TARGET_SAMPLE_COUNT] = {DXIL_RENDER_TARGET_GET_SAMPLE_COUNT},
        [IR_TARGET_SAMPLE_POSITION] = {DXIL_RENDER_TARGET_GET_SAMPLE_POSITION},
    };
    if (instruction->op == IR_DISCARD_IF)
        return discard_if(w, operands[0]);
    if (instruction->op == IR_IS_HELPER_LANE)
        return is_helper_lane(w);
    DxilOp op = pixel_ops[instruction->op][instruction->imm == IR_DERIVATIVE_FINE];
    if (!op)
        dxil_unsupported(w, "this operation");
    if (ir_op_is(instruction->op, IR_CLASS_INTERPOLATION))
        return interpolate(w, op, instruction, operands);
    BcValue argument = instruction->operand_count > 0 ? dxil_operand(w, operands[0]) : 0;
    return dxil_call(w, op, dxil_value_type(w, instruction->type), &argument, 1);
}
