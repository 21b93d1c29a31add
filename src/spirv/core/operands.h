// Follows the grammar through one instruction: says which kind of operand comes next, as the values
// of enumerants and masks bring operands of their own. The parser and the assembler share it.
#ifndef UMBER_SPIRV_CORE_OPERANDS_H
#define UMBER_SPIRV_CORE_OPERANDS_H

#include "spirv/core/grammar.h"

typedef struct SpirvOperandList {
    const SpirvOperand *next, *end;
} SpirvOperandList;

typedef struct SpirvOperandCursor {
    SpirvOperandList current;
    // Lists to resume, the last first: one for each bit of a mask, and a few that enclose it.
    SpirvOperandList waiting[40];
    uint32_t waiting_count;
} SpirvOperandCursor;

// Drops whatever was expected, and expects the entry's operands.
static inline void spirv_cursor_start(SpirvOperandCursor *cursor, const SpirvEntry *entry) {
    const SpirvOperand *operands = &spirv_operands[entry->operands];
    cursor->current = (SpirvOperandList){operands, operands + entry->operand_count};
    cursor->waiting_count = 0;
}

// The operand that may come next, or null when the instruction must end.
static inline const SpirvOperand *spirv_cursor_peek(SpirvOperandCursor *cursor) {
    while (cursor->current.next == cursor->current.end) {
        if (cursor->waiting_count == 0)
            return NULL;
        cursor->current = cursor->waiting[--cursor->waiting_count];
    }
    return cursor->current.next;
}

SpirvKind spirv_cursor_split_pair(SpirvOperandCursor *cursor, SpirvKind pair);

// Moves past the operand that spirv_cursor_peek gave, and returns its kind. A pair comes as its two
// halves; the literal of an OpSwitch case is a LiteralContextDependentNumber.
static inline SpirvKind spirv_cursor_take(SpirvOperandCursor *cursor) {
    SpirvKind kind = (SpirvKind)cursor->current.next->kind;
    cursor->current.next += cursor->current.next->quantifier != SPIRV_ANY_NUMBER;
    if (spirv_kinds[kind].category == SPIRV_PAIR)
        return spirv_cursor_split_pair(cursor, kind);
    return kind;
}

// Expects the operands that the value of an enumerant or a mask brings. Returns false if the
// grammar has no such value.
bool spirv_cursor_enter_value(SpirvOperandCursor *cursor, SpirvKind kind, uint32_t value);
// Expects the operands of the opcode that OpSpecConstantOp names. Returns false if it cannot be
// named there.
bool spirv_cursor_enter_operation(SpirvOperandCursor *cursor, uint32_t opcode);
// Drops whatever was expected, and expects an extended instruction's operands. A non-semantic one
// may have more ids after them, from a later version of its set.
void spirv_cursor_start_extended(SpirvOperandCursor *cursor, const SpirvEntry *entry);
// Expects any number of ids, as an unknown non-semantic instruction has.
void spirv_cursor_start_ids(SpirvOperandCursor *cursor);

#endif
