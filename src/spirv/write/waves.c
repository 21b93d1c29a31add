// Wave and quad operations, which are SPIR-V's non-uniform group operations on a subgroup.
#include "spirv/write/code.h"

enum { QUAD_LANES = 4, SWAP_X = 0, SWAP_Y = 1 };

static SpirvId subgroup(Writer *writer) {
    return spirv_u32(writer, SpvScopeSubgroup);
}

// The scope, and then the operands as the IR has them.
static SpirvId emit_in_subgroup(Writer *writer, SpvOpcode opcode, SpirvId type) {
    return spirv_emit_after(writer, opcode, WORDS(writer, type, subgroup(writer)));
}

static SpirvId write_combination(Writer *writer, SpvGroupOperation operation) {
    SpvOpcode opcode = spirv_spelling(&spirv_group_spellings[writer->instruction->imm],
                                      spirv_operand_type(writer, 0)->scalar);
    if (opcode == SpvOpNop)
        return spirv_write_error(writer, "Vulkan has no equivalent of this wave operation");
    return spirv_emit_after(writer, opcode,
                            WORDS(writer, spirv_result_type(writer), subgroup(writer), operation));
}

static SpirvId write_bit_count(Writer *writer, SpvGroupOperation operation) {
    SpirvId ballot =
        emit_in_subgroup(writer, SpvOpGroupNonUniformBallot, spirv_vector_type(writer, IR_U32, 4));
    return EMIT(writer, SpvOpGroupNonUniformBallotBitCount, spirv_result_type(writer),
                subgroup(writer), operation, ballot);
}

static SpirvId in_quad(Writer *writer, SpvOpcode opcode, SpirvId value, uint32_t constant) {
    return EMIT(writer, opcode, spirv_result_type(writer), subgroup(writer), value,
                spirv_u32(writer, constant));
}

// Before SPIR-V 1.5 the lane must be a constant, so a variable one chooses among all four.
static SpirvId write_quad_read(Writer *writer) {
    SpirvId type = spirv_result_type(writer);
    if (writer->version >= SPIRV_1_5 || ir_is_constant(writer->operands[1]))
        return emit_in_subgroup(writer, SpvOpGroupNonUniformQuadBroadcast, type);
    SpirvId value = spirv_operand(writer, 0);
    SpirvId result = in_quad(writer, SpvOpGroupNonUniformQuadBroadcast, value, 0);
    for (uint32_t lane = 1; lane < QUAD_LANES; lane++) {
        SpirvId other = in_quad(writer, SpvOpGroupNonUniformQuadBroadcast, value, lane);
        SpirvId is_wanted = EMIT(writer, SpvOpIEqual, spirv_vector_type(writer, IR_BOOL, 1),
                                 spirv_operand(writer, 1), spirv_u32(writer, lane));
        result = spirv_select(writer, writer->instruction->type, is_wanted, other, result);
    }
    return result;
}

static SpirvId write_quad_vote(Writer *writer, bool is_all) {
    if (spirv_allows_extension(writer, SPV_KHR_quad_control))
        return spirv_emit_plainly(writer, is_all ? SpvOpGroupNonUniformQuadAllKHR
                                                 : SpvOpGroupNonUniformQuadAnyKHR);
    SpirvId value = spirv_operand(writer, 0);
    for (uint32_t direction = SWAP_X; direction <= SWAP_Y; direction++)
        value = EMIT(writer, is_all ? SpvOpLogicalAnd : SpvOpLogicalOr, spirv_result_type(writer),
                     value, in_quad(writer, SpvOpGroupNonUniformQuadSwap, value, direction));
    return value;
}

SpirvId spirv_write_wave_op(Writer *writer) {
    IrOp op = writer->instruction->op;
    SpvOpcode opcode = spirv_op_spellings[op].for_bool; // which is that of any type
    SpirvId type = spirv_result_type(writer);
    // The grammar would let an extension stand in for the version; Vulkan does not.
    if (writer->version < SPIRV_1_3 &&
        (op == IR_WAVE_MATCH || op == IR_QUAD_ANY || op == IR_QUAD_ALL))
        return spirv_write_error(
            writer, "wave operations need SPIR-V 1.3; use -fspv-target-env=vulkan1.1 or later");
    if (ir_op_is(op, IR_CLASS_QUAD))
        spirv_current_function(writer)->uses_quads = true;
    switch (op) {
    case IR_WAVE_COUNT_BITS:
        return write_bit_count(writer, SpvGroupOperationReduce);
    case IR_WAVE_PREFIX_COUNT_BITS:
        return write_bit_count(writer, SpvGroupOperationExclusiveScan);
    case IR_WAVE_REDUCE:
        return write_combination(writer, SpvGroupOperationReduce);
    case IR_WAVE_PREFIX:
        return write_combination(writer, SpvGroupOperationExclusiveScan);
    case IR_WAVE_MATCH:
        return spirv_emit_plainly(writer, SpvOpGroupNonUniformPartitionEXT);
    case IR_WAVE_MULTI_PREFIX:
        return write_combination(writer, SpvGroupOperationPartitionedExclusiveScanEXT);
    case IR_QUAD_SWAP:
        return in_quad(writer, SpvOpGroupNonUniformQuadSwap, spirv_operand(writer, 0),
                       writer->instruction->imm);
    case IR_QUAD_READ_LANE:
        return write_quad_read(writer);
    case IR_QUAD_ANY:
    case IR_QUAD_ALL:
        return write_quad_vote(writer, op == IR_QUAD_ALL);
    default:
        return opcode ? emit_in_subgroup(writer, opcode, type) : spirv_refuse_op(writer);
    }
}
