// Writes one instruction. Every instruction of every pass comes this way, so it is inline.
#ifndef UMBER_IR_APPEND_H
#define UMBER_IR_APPEND_H

#include "ir/builder_state.h"
#include "ir/tables.h"

void ir_reserve(IrBuilder *builder, uint32_t instruction_count, uint32_t operand_count);
SELDOM void ir_make_room(IrBuilder *builder, uint32_t operand_count); // for one instruction

// Adds an instruction, and room for its operands, which the caller fills.
static inline IrValue ir_push(IrBuilder *builder, IrInstruction instruction, IrValue **operands) {
    IrFunction *function = builder->function;
    if (function->code.count == function->code.capacity ||
        instruction.operand_count > function->operands.capacity - function->operands.count)
        ir_make_room(builder, instruction.operand_count);
    IrValue value = function->code.count++;
    instruction.first_operand = function->operands.count;
    function->operands.count += instruction.operand_count;
    *operands = function->operands.items + instruction.first_operand;
    function->code.items[value] = instruction;
    return value;
}

static inline IrInstruction ir_instruction_of(const IrBuilder *builder, const IrRequest *request) {
    return (IrInstruction){.type = request->type,
                           .op = (uint8_t)request->op,
                           .flags = builder->flags,
                           .operand_count = (uint16_t)request->count,
                           .imm = request->imm,
                           .loc = builder->loc};
}

// Writes the instruction as it is.
static inline IrValue ir_append(IrBuilder *builder, const IrRequest *request) {
    const IrValue *given = request->operands;
    uint32_t count = request->count;
    if (count > UINT16_MAX)
        job_fatal(builder->module->job, builder->loc,
                  "this needs more than the limit of %d values at once", UINT16_MAX);
    IrInstruction instruction = ir_instruction_of(builder, request);
    if (!instruction.type)
        instruction.type = builder->module->tables->void_type;
    // What is split off a non-uniform access is one too.
    if (ir_op_is(request->op, IR_CLASS_MEMORY) && count > 0)
        instruction.flags |= builder->function->code.items[ir_instruction_or_none(given[0])].flags &
                             IR_FLAG_NON_UNIFORM;
    IrValue *operands, value = ir_push(builder, instruction, &operands);
    for (uint32_t i = 0; i < count; i++)
        operands[i] = given[i];
    builder->state->notes.items[value] = builder->state->clock;
    return value;
}

#endif
