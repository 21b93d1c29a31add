// Puts long vectors together, with LLVM's insertions and shuffles.
#include "dxil/write/writer.h"

static BcValue insert(Writer *w, BcValue vector, IrValue scalar, uint32_t lane) {
    BcValue value = dxil_operand(w, scalar);
    BcValue operands[] = {vector, value, dxil_u32(w, lane)};
    return dxil_emit(w, BC_INSERT_ELEMENT, dxil_type_of(w, vector), 0, operands, 3);
}

// Lanes of two vectors of one type, laid end to end. Each is the one of its own number, but those
// from `first` to `end`, which count on from `source`.
static BcValue shuffle(Writer *w, const BcType *type, BcValue a, BcValue b, uint32_t first,
                       uint32_t end, uint32_t source) {
    const BcType *word = w->scalar_types[IR_U32];
    BcValue *lanes = NEW_ARRAY(w->arena, BcValue, type->count);
    for (uint32_t i = 0; i < type->count; i++) {
        uint32_t lane = i >= first && i < end ? source + i - first : i;
        lanes[i] =
            lane < 2 * dxil_type_of(w, a)->count ? dxil_u32(w, lane) : bc_undef(w->module, word);
    }
    BcValue mask = bc_constant_of(w->module, BC_AGGREGATE, bc_shaped_like(w->module, word, type), 0,
                                  lanes, type->count);
    return dxil_emit(w, BC_SHUFFLE, type, 0, BC_LIST(a, b, mask));
}

// Makes it longer or shorter.
static BcValue resize(Writer *w, const BcType *type, IrValue vector) {
    BcValue spelt = dxil_operand(w, vector);
    return shuffle(w, type, spelt, bc_undef(w->module, dxil_type_of(w, spelt)), 0, 0, 0);
}

static BcValue splat(Writer *w, const BcType *type, IrValue scalar) {
    BcValue unset = bc_undef(w->module, type), first = insert(w, unset, scalar, 0);
    BcValue mask = dxil_filled(w, bc_shaped_like(w->module, w->scalar_types[IR_U32], type), 0);
    return dxil_emit(w, BC_SHUFFLE, type, 0, BC_LIST(first, unset, mask));
}

static BcValue construct(Writer *w, const BcType *type, const IrValue *parts, uint32_t count) {
    bool is_splat = count == type->count;
    for (uint32_t i = 1; i < count; i++)
        is_splat &= parts[i] == parts[0];
    if (is_splat)
        return splat(w, type, parts[0]);
    if (count == 2 && dxil_ir_type(w, parts[0]) == dxil_ir_type(w, parts[1])) {
        BcValue first = dxil_operand(w, parts[0]);
        return shuffle(w, type, first, dxil_operand(w, parts[1]), 0, 0, 0);
    }
    BcValue whole = bc_undef(w->module, type);
    for (uint32_t i = 0, lane = 0; i < count; i++) {
        uint32_t end = lane + dxil_ir_type(w, parts[i])->count;
        if (end == lane + 1)
            whole = insert(w, whole, parts[i], lane);
        else if (i == 0)
            whole = resize(w, type, parts[i]);
        else
            whole = shuffle(w, type, whole, resize(w, type, parts[i]), lane, end, type->count);
        lane = end;
    }
    return whole;
}

BcValue dxil_write_long_vector(Writer *w, const IrInstruction *instruction,
                               const IrValue *operands) {
    const BcType *type = dxil_value_type(w, instruction->type);
    if (instruction->op == IR_INSERT)
        return insert(w, dxil_operand(w, operands[0]), operands[1], instruction->imm);
    return instruction->op == IR_SHORTEN ? resize(w, type, operands[0])
                                         : construct(w, type, operands, instruction->operand_count);
}
