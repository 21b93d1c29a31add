// The ops that build a composite, take it apart, or convert it lane by lane.
#include "dxil/write/writer.h"

static BcValue *copy_lanes(Writer *w, IrValue value, BcValue *to) {
    uint32_t count = dxil_lane_count(w, dxil_ir_type(w, value));
    return (BcValue *)memcpy(to, dxil_lanes(w, value), count * sizeof *to) + count;
}

static void convert_lanes(Writer *w, IrValue value, const IrType *to, BcValue *result) {
    const IrType *from = dxil_ir_type(w, value);
    const uint8_t *sources = ir_is_aggregate(to) ? dxil_lane_scalars(w, from) : NULL;
    const uint8_t *targets = sources ? dxil_lane_scalars(w, to) : NULL;
    Lanes lanes = dxil_lanes(w, value);
    for (uint32_t i = 0, count = dxil_lane_count(w, to); i < count; i++)
        result[i] = dxil_convert(w, lanes[i], sources ? sources[i] : from->scalar,
                                 targets ? targets[i] : to->scalar);
}

Lanes dxil_write_composite(Writer *w, const IrInstruction *instruction, const IrValue *operands) {
    const IrType *type = instruction->type;
    const IrType *first_type = instruction->operand_count ? dxil_ir_type(w, operands[0]) : type;
    Lanes first = instruction->operand_count ? dxil_lanes(w, operands[0]) : NULL;
    if (instruction->op == IR_EXTRACT)
        return first + dxil_lane_start(w, first_type, instruction->imm);
    uint32_t count = dxil_lane_count(w, type);
    BcValue *result = dxil_new_lanes(w, count), *next = result;
    switch (instruction->op) {
    case IR_CONSTRUCT:
        for (uint32_t i = 0; i < instruction->operand_count; i++)
            next = copy_lanes(w, operands[i], next);
        break;
    case IR_INSERT:
        copy_lanes(w, operands[0], result);
        copy_lanes(w, operands[1], result + dxil_lane_start(w, type, instruction->imm));
        break;
    case IR_SHUFFLE:
        for (uint32_t i = 0; i < count; i++) {
            uint32_t lane = instruction->imm >> 8 * i & 0xFF;
            result[i] = lane < first_type->count
                            ? first[lane]
                            : dxil_lanes(w, operands[1])[lane - first_type->count];
        }
        break;
    case IR_EXTRACT_LANE:
        result[0] = dxil_pick(w, dxil_scalar(w, operands[1]), first, first_type->count);
        break;
    case IR_INSERT_LANE:
        for (uint32_t i = 0; i < count; i++) {
            BcValue is_here =
                dxil_binary(w, IR_EQUAL, IR_U32, dxil_scalar(w, operands[2]), dxil_u32(w, i));
            result[i] = dxil_select(w, is_here, dxil_scalar(w, operands[1]), first[i]);
        }
        break;
    case IR_SELECT:
        for (uint32_t i = 0; i < count; i++)
            result[i] = dxil_select(w, first[i % first_type->count], dxil_lanes(w, operands[1])[i],
                                    dxil_lanes(w, operands[2])[i]);
        break;
    case IR_BITCAST:
        if (!ir_is_lanes(type) || !ir_is_lanes(first_type))
            dxil_unsupported(w, "a device address");
        dxil_reinterpret(w, first, first_type->scalar, result, type->scalar, count);
        break;
    default:
        convert_lanes(w, operands[0], type, result);
    }
    return result;
}
