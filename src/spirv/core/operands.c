// The parts of the operand cursor that are off its fast path.
#include "spirv/core/operands.h"

static void enter(SpirvOperandCursor *cursor, const SpirvOperand *operands, uint32_t count) {
    if (count == 0)
        return;
    if (cursor->current.next != cursor->current.end)
        cursor->waiting[cursor->waiting_count++] = cursor->current;
    cursor->current = (SpirvOperandList){operands, operands + count};
}

SpirvKind spirv_cursor_split_pair(SpirvOperandCursor *cursor, SpirvKind pair) {
    static const SpirvOperand id = {SpvKindIdRef, SPIRV_ONE, 0};
    static const SpirvOperand literal = {SpvKindLiteralInteger, SPIRV_ONE, 0};
    enter(cursor, pair == SpvKindPairIdRefLiteralInteger ? &literal : &id, 1);
    return pair == SpvKindPairLiteralIntegerIdRef ? SpvKindLiteralContextDependentNumber
                                                  : SpvKindIdRef;
}

static bool enter_entry(SpirvOperandCursor *cursor, const SpirvEntry *entry) {
    if (entry)
        enter(cursor, &spirv_operands[entry->operands], entry->operand_count);
    return entry != NULL;
}

bool spirv_cursor_enter_value(SpirvOperandCursor *cursor, SpirvKind kind, uint32_t value) {
    if (spirv_kinds[kind].category != SPIRV_MASK)
        return enter_entry(cursor, spirv_entry(kind, value));
    // The lowest bit's operands come first, so they are entered last.
    for (uint32_t bit = UINT32_C(1) << 31; value != 0; bit >>= 1) {
        if ((value & bit) && !enter_entry(cursor, spirv_entry(kind, bit)))
            return false;
        value &= ~bit;
    }
    return true;
}

// The operations that the specification lists under OpSpecConstantOp, as runs of opcodes.
static const uint16_t constant_operations[][2] = {
    {SpvOpAccessChain, SpvOpPtrAccessChain},
    {SpvOpInBoundsPtrAccessChain, SpvOpInBoundsPtrAccessChain},
    {SpvOpVectorShuffle, SpvOpVectorShuffle},
    {SpvOpCompositeExtract, SpvOpCompositeInsert},
    {SpvOpConvertFToU, SpvOpConvertPtrToU},
    {SpvOpConvertUToPtr, SpvOpGenericCastToPtr},
    {SpvOpBitcast, SpvOpFMod},
    {SpvOpLogicalEqual, SpvOpSLessThanEqual},
    {SpvOpShiftRightLogical, SpvOpNot},
    {SpvOpUntypedAccessChainKHR, SpvOpUntypedInBoundsAccessChainKHR},
    {SpvOpUntypedPtrAccessChainKHR, SpvOpUntypedInBoundsPtrAccessChainKHR},
    {SpvOpCooperativeMatrixLengthKHR, SpvOpCooperativeMatrixLengthKHR},
    {SpvOpCooperativeMatrixLengthNV, SpvOpCooperativeMatrixLengthNV},
};

bool spirv_cursor_enter_operation(SpirvOperandCursor *cursor, uint32_t opcode) {
    enum { TYPE_AND_RESULT = 2 }; // OpSpecConstantOp has given these already
    const SpirvEntry *entry = spirv_opcode(opcode);
    for (size_t i = 0; entry && i < COUNT_OF(constant_operations); i++) {
        if (opcode >= constant_operations[i][0] && opcode <= constant_operations[i][1]) {
            enter(cursor, &spirv_operands[entry->operands + TYPE_AND_RESULT],
                  entry->operand_count - TYPE_AND_RESULT);
            return true;
        }
    }
    return false;
}

void spirv_cursor_start_ids(SpirvOperandCursor *cursor) {
    static const SpirvOperand ids = {SpvKindIdRef, SPIRV_ANY_NUMBER, 0};
    cursor->current = (SpirvOperandList){&ids, &ids + 1};
    cursor->waiting_count = 0;
}

void spirv_cursor_start_extended(SpirvOperandCursor *cursor, const SpirvEntry *entry) {
    if (!spirv_is_non_semantic(str_of(spirv_name(spirv_kinds[entry->kind].name)))) {
        spirv_cursor_start(cursor, entry);
        return;
    }
    spirv_cursor_start_ids(cursor);
    enter_entry(cursor, entry);
}
