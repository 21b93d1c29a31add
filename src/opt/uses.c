// Counts the uses of each instruction.
#include "opt/uses.h"

uint32_t *opt_count_uses(Job *job, const IrFunction *function) {
    uint32_t *counts = NEW_ARRAY(&job->scratch, uint32_t, function->code.count);
    for (IrValue at = 1; at < function->code.count; at++) {
        const IrInstruction *instruction = &function->code.items[at];
        if (instruction->op == IR_DEBUG_VALUE)
            continue;
        const IrValue *operands = ir_operands(function, instruction);
        for (uint32_t i = 0; i < instruction->operand_count; i++)
            counts[ir_instruction_or_none(operands[i])]++;
    }
    return counts;
}
