// Writes one instruction. Every instruction of every pass comes this way, so it is inline.
#ifndef UMBER_IR_APPEND_H
#define UMBER_IR_APPEND_H

#include "ir/builder_state.h"
#include "ir/tables.h"

// Nearly all instructions have from one to four operands, and no predictor can tell how many. So
// those are taken without a loop, as the first, the two in the middle and the last, some of which
// may be the same one.
static inline bool ir_are_few(uint32_t count) {
    return count - 1 < 4;
}

// What `map` has for each of a few operands. Returns the bits in which any has changed.
static inline IrValue ir_map_few(IrValue *after, const IrValue *before, uint32_t count,
                                 const IrValue *map) {
    uint32_t low = (count - 1) / 2, high = count / 2, last = count - 1;
    IrValue a = before[0], b = before[low], c = before[high], d = before[last];
    return (a ^ (after[0] = ir_mapped(map, a))) | (b ^ (after[low] = ir_mapped(map, b))) |
           (c ^ (after[high] = ir_mapped(map, c))) | (d ^ (after[last] = ir_mapped(map, d)));
}

SELDOM void ir_make_room(IrBuilder *builder, uint32_t operand_count);

// For one more instruction.
static inline void ir_need_room(IrBuilder *builder, uint32_t operand_count) {
    const IrFunction *function = builder->function;
    if (function->code.count == function->code.capacity || operand_count > UINT16_MAX ||
        operand_count > function->operands.capacity - function->operands.count)
        ir_make_room(builder, operand_count);
}

// Writes the instruction as it is.
static inline IrValue ir_append(IrBuilder *builder, const IrRequest *request) {
    IrFunction *function = builder->function;
    const IrValue *given = request->operands;
    uint32_t count = request->count;
    ir_need_room(builder, count);
    IrValue value = function->code.count++;
    IrInstruction *instruction = &function->code.items[value];
    IrValue *operands = function->operands.items + function->operands.count;
    *instruction = (IrInstruction){
        .type = request->type ? request->type : builder->module->tables->void_type,
        .op = (uint8_t)request->op,
        .flags = builder->flags,
        .operand_count = (uint16_t)count,
        .first_operand = function->operands.count,
        .imm = request->imm,
        .loc = builder->loc,
    };
    function->operands.count += count;
    builder->state->notes.items[value] = builder->state->clock;
    if (!ir_are_few(count)) {
        for (uint32_t i = 0; i < count; i++)
            operands[i] = given[i];
        return value;
    }
    operands[0] = given[0];
    operands[(count - 1) / 2] = given[(count - 1) / 2];
    operands[count / 2] = given[count / 2];
    operands[count - 1] = given[count - 1];
    // What is split off a non-uniform access is one too.
    instruction->flags |= function->code.items[ir_instruction_or_none(given[0])].flags &
                          IR_FLAG_NON_UNIFORM * ir_op_is(request->op, IR_CLASS_MEMORY);
    return value;
}

#endif
