// Copies another function's code as it is, for the passes that have no reason to simplify it again.
#include "ir/append.h"

// Maps one operand or more, and returns whether any has become a constant.
static inline bool map_operands(IrValue *after, const IrValue *before, uint32_t count,
                                const IrValue *map) {
    // The last comes first, so that one operand and two take the same branches.
    uint32_t last = count - 1, i = 0;
    IrValue changed_bits = before[last] ^ (after[last] = ir_mapped(map, before[last]));
    do
        changed_bits |= before[i] ^ (after[i] = ir_mapped(map, before[i]));
    while (++i < last);
    return changed_bits & IR_CONSTANT_BIT;
}

IrValue ir_copy_as_it_is(IrBuilder *builder, const IrFunction *source, IrValue at,
                         const IrValue *map) {
    IrInstruction copied = source->code.items[at];
    if (!ir_op_is_plain(copied.op) || copied.operand_count == 0 || !builder->state->is_reachable)
        return IR_NONE;
    IrValue *operands, value = ir_push(builder, copied, &operands);
    builder->state->notes.items[value] = builder->state->clock;
    if (!map_operands(operands, ir_operands(source, &copied), copied.operand_count, map))
        return value;
    builder->function->code.count--;
    builder->function->operands.count -= copied.operand_count;
    return IR_NONE;
}

IrValue ir_copy_stretch(IrBuilder *builder, const IrFunction *source, IrValue from, IrValue to,
                        const bool *stops, IrValue *map) {
    ir_reserve(builder, to - from, source->operands.count); // no stretch has more than those
    IrFunction *function = builder->function;
    IrBuilderState *state = builder->state;
    const IrValue *given = source->operands.items;
    IrValue at = from, value = function->code.count, *operands = function->operands.items;
    IrInstruction *code = function->code.items;
    uint32_t operand_count = function->operands.count, effects = 0;
    uint32_t *notes = state->notes.items, clock = state->clock;
    for (; at < to && !stops[at]; at++, value++) {
        code[value] = source->code.items[at];
        IrOp op = code[value].op;
        uint32_t count = code[value].operand_count;
        const IrValue *before = given + code[value].first_operand;
        if (count > 0 && map_operands(operands + operand_count, before, count, map) &&
            op != IR_DEBUG_VALUE)
            break;
        code[value].first_operand = operand_count;
        operand_count += count;
        effects |= ir_op_effects(op);
        notes[value] = clock;
        map[at] = value;
        if (ir_op_is(op, IR_CLASS_JUMP) && before[0] < from)
            ir_link_jump(builder, value);
    }
    function->code.count = value;
    function->operands.count = operand_count;
    if (effects & IR_EFFECT_WRITES)
        state->all_written = ++state->clock;
    return at;
}
