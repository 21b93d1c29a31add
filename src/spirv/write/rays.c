// Ray tracing and ray queries.
#include "spirv/write/code.h"

// For the operands that must be unsigned.
static SpirvId unsigned_operand(Writer *writer, uint32_t index) {
    return spirv_convert(writer, spirv_operand(writer, index),
                         spirv_operand_type(writer, index)->scalar, IR_U32, 1);
}

// The last operand is the payload: a pointer, or for SPV_NV_ray_tracing its variable's location.
static SpirvId write_shader_call(Writer *writer, SpvOpcode opcode, SpvOpcode nv_opcode) {
    uint32_t last = writer->instruction->operand_count - 1U;
    uint32_t base = writer->stack.count;
    for (uint32_t i = 0; i < last; i++)
        spirv_push(writer, opcode == SpvOpExecuteCallableKHR ? unsigned_operand(writer, i)
                                                             : spirv_operand(writer, i));
    SpirvId payload = spirv_operand(writer, last);
    if (writer->has_nv_ray_tracing) {
        const IrGlobal *global = ir_global(writer->module, writer->operands[last]);
        payload = spirv_u32(writer, spirv_variable(writer, global, ROLE_ITSELF, 0));
    }
    spirv_push(writer, payload);
    spirv_emit_void_pushed(writer, writer->has_nv_ray_tracing ? nv_opcode : opcode, base);
    return 0;
}

static SpirvId write_report_hit(Writer *writer) {
    spirv_operand(writer, 2); // the attributes are no operand, but they are part of the interface
    return EMIT(writer, SpvOpReportIntersectionKHR, spirv_result_type(writer),
                spirv_operand(writer, 0), unsigned_operand(writer, 1));
}

static SpirvId ray_flags(Writer *writer, uint32_t index) {
    uint32_t fixed = spirv_operand_type(writer, 0)->element->count;
    uint64_t given;
    if (ir_scalar_constant(writer->module, writer->operands[index], &given))
        return spirv_u32(writer, fixed | (uint32_t)given);
    if (fixed == 0)
        return spirv_operand(writer, index);
    return EMIT(writer, SpvOpBitwiseOr, spirv_vector_type(writer, IR_U32, 1),
                spirv_operand(writer, index), spirv_u32(writer, fixed));
}

static SpirvId write_initialise(Writer *writer) {
    enum { FLAGS = 2 };
    uint32_t base = writer->stack.count;
    for (uint32_t i = 0; i < writer->instruction->operand_count; i++)
        spirv_push(writer, i == FLAGS ? ray_flags(writer, i) : spirv_operand(writer, i));
    spirv_emit_void_pushed(writer, SpvOpRayQueryInitializeKHR, base);
    return 0;
}

static SpirvId write_get(Writer *writer) {
    static const uint16_t opcodes[] = {
        [IR_QUERY_TYPE] = SpvOpRayQueryGetIntersectionTypeKHR,
        [IR_QUERY_T] = SpvOpRayQueryGetIntersectionTKHR,
        [IR_QUERY_INSTANCE_INDEX] = SpvOpRayQueryGetIntersectionInstanceIdKHR,
        [IR_QUERY_INSTANCE_ID] = SpvOpRayQueryGetIntersectionInstanceCustomIndexKHR,
        [IR_QUERY_HIT_GROUP_CONTRIBUTION] =
            SpvOpRayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR,
        [IR_QUERY_GEOMETRY_INDEX] = SpvOpRayQueryGetIntersectionGeometryIndexKHR,
        [IR_QUERY_PRIMITIVE_INDEX] = SpvOpRayQueryGetIntersectionPrimitiveIndexKHR,
        [IR_QUERY_BARYCENTRICS] = SpvOpRayQueryGetIntersectionBarycentricsKHR,
        [IR_QUERY_FRONT_FACE] = SpvOpRayQueryGetIntersectionFrontFaceKHR,
        [IR_QUERY_OBJECT_RAY_ORIGIN] = SpvOpRayQueryGetIntersectionObjectRayOriginKHR,
        [IR_QUERY_OBJECT_RAY_DIRECTION] = SpvOpRayQueryGetIntersectionObjectRayDirectionKHR,
        [IR_QUERY_OBJECT_TO_WORLD] = SpvOpRayQueryGetIntersectionObjectToWorldKHR,
        [IR_QUERY_WORLD_TO_OBJECT] = SpvOpRayQueryGetIntersectionWorldToObjectKHR,
        [IR_QUERY_PROCEDURAL_NON_OPAQUE] = SpvOpRayQueryGetIntersectionCandidateAABBOpaqueKHR,
        [IR_QUERY_RAY_FLAGS] = SpvOpRayQueryGetRayFlagsKHR,
        [IR_QUERY_RAY_T_MIN] = SpvOpRayQueryGetRayTMinKHR,
        [IR_QUERY_WORLD_RAY_ORIGIN] = SpvOpRayQueryGetWorldRayOriginKHR,
        [IR_QUERY_WORLD_RAY_DIRECTION] = SpvOpRayQueryGetWorldRayDirectionKHR,
    };
    uint32_t property = writer->instruction->imm & ~(uint32_t)IR_QUERY_COMMITTED;
    SpirvId type = spirv_result_type(writer);
    enum { WITH_INTERSECTION = 4 }; // operands, counting the type and the result
    if (spirv_opcode(opcodes[property])->operand_count == WITH_INTERSECTION) {
        SpvRayQueryIntersection intersection =
            writer->instruction->imm & IR_QUERY_COMMITTED
                ? SpvRayQueryIntersectionRayQueryCommittedIntersectionKHR
                : SpvRayQueryIntersectionRayQueryCandidateIntersectionKHR;
        return EMIT(writer, opcodes[property], type, spirv_operand(writer, 0),
                    spirv_u32(writer, intersection));
    }
    SpirvId id = spirv_emit_plainly(writer, opcodes[property]);
    return property == IR_QUERY_PROCEDURAL_NON_OPAQUE ? EMIT(writer, SpvOpLogicalNot, type, id)
                                                      : id;
}

SpirvId spirv_write_ray_op(Writer *writer) {
    switch (writer->instruction->op) {
    case IR_TRACE_RAY:
        return write_shader_call(writer, SpvOpTraceRayKHR, SpvOpTraceNV);
    case IR_CALL_SHADER:
        return write_shader_call(writer, SpvOpExecuteCallableKHR, SpvOpExecuteCallableNV);
    case IR_REPORT_HIT:
        return write_report_hit(writer);
    case IR_QUERY_INITIALISE:
        return write_initialise(writer);
    case IR_QUERY_GET:
        return write_get(writer);
    default:
        return spirv_refuse_op(writer);
    }
}
