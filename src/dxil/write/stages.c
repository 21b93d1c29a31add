// The operations of geometry, mesh and ray-tracing shaders, ray queries and hit objects.
#include "dxil/write/writer.h"

static const uint16_t stage_ops[IR_OP_COUNT] = {
    [IR_EMIT_VERTEX] = DXIL_EMIT_STREAM,
    [IR_END_PRIMITIVE] = DXIL_CUT_STREAM,
    [IR_SET_MESH_COUNTS] = DXIL_SET_MESH_OUTPUT_COUNTS,
    [IR_DISPATCH_MESH] = DXIL_DISPATCH_MESH,
    [IR_TRACE_RAY] = DXIL_TRACE_RAY,
    [IR_CALL_SHADER] = DXIL_CALL_SHADER,
    [IR_REPORT_HIT] = DXIL_REPORT_HIT,
    [IR_QUERY_INITIALISE] = DXIL_RAY_QUERY_TRACE_RAY_INLINE,
    [IR_QUERY_PROCEED] = DXIL_RAY_QUERY_PROCEED,
    [IR_QUERY_ABORT] = DXIL_RAY_QUERY_ABORT,
    [IR_QUERY_COMMIT_TRIANGLE] = DXIL_RAY_QUERY_COMMIT_NON_OPAQUE_TRIANGLE_HIT,
    [IR_QUERY_COMMIT_PROCEDURAL] = DXIL_RAY_QUERY_COMMIT_PROCEDURAL_PRIMITIVE_HIT,
    [IR_HIT_TRACE] = DXIL_HIT_TRACE_RAY,
    [IR_HIT_MISS] = DXIL_HIT_MAKE_MISS,
    [IR_HIT_FROM_QUERY] = DXIL_HIT_FROM_RAY_QUERY,
    [IR_HIT_INVOKE] = DXIL_HIT_INVOKE,
    [IR_HIT_ATTRIBUTES] = DXIL_HIT_ATTRIBUTES,
    [IR_HIT_WITH_SHADER] = DXIL_HIT_SET_SHADER_TABLE_INDEX,
    [IR_HIT_ROOT_CONSTANT] = DXIL_HIT_LOAD_LOCAL_ROOT_TABLE_CONSTANT,
    [IR_REORDER] = DXIL_MAYBE_REORDER_THREAD,
};

// For the candidate, and for the committed hit.
static const uint8_t query_ops[][2] = {
    [IR_QUERY_TYPE] = {DXIL_RAY_QUERY_CANDIDATE_TYPE, DXIL_RAY_QUERY_COMMITTED_STATUS},
    [IR_QUERY_T] = {DXIL_RAY_QUERY_CANDIDATE_TRIANGLE_RAY_T, DXIL_RAY_QUERY_COMMITTED_RAY_T},
#define BOTH(name) \
    { DXIL_RAY_QUERY_CANDIDATE_##name, DXIL_RAY_QUERY_COMMITTED_##name }
    [IR_QUERY_INSTANCE_INDEX] = BOTH(INSTANCE_INDEX),
    [IR_QUERY_INSTANCE_ID] = BOTH(INSTANCE_ID),
    [IR_QUERY_HIT_GROUP_CONTRIBUTION] = BOTH(INSTANCE_CONTRIBUTION_TO_HIT_GROUP_INDEX),
    [IR_QUERY_GEOMETRY_INDEX] = BOTH(GEOMETRY_INDEX),
    [IR_QUERY_PRIMITIVE_INDEX] = BOTH(PRIMITIVE_INDEX),
    [IR_QUERY_BARYCENTRICS] = BOTH(TRIANGLE_BARYCENTRICS),
    [IR_QUERY_FRONT_FACE] = BOTH(TRIANGLE_FRONT_FACE),
    [IR_QUERY_OBJECT_RAY_ORIGIN] = BOTH(OBJECT_RAY_ORIGIN),
    [IR_QUERY_OBJECT_RAY_DIRECTION] = BOTH(OBJECT_RAY_DIRECTION),
    [IR_QUERY_OBJECT_TO_WORLD] = BOTH(OBJECT_TO_WORLD),
    [IR_QUERY_WORLD_TO_OBJECT] = BOTH(WORLD_TO_OBJECT),
#define EITHER(name) \
    { DXIL_RAY_QUERY_##name, DXIL_RAY_QUERY_##name }
    [IR_QUERY_PROCEDURAL_NON_OPAQUE] = EITHER(CANDIDATE_PROCEDURAL_PRIMITIVE_NON_OPAQUE),
    [IR_QUERY_RAY_FLAGS] = EITHER(RAY_FLAGS),
    [IR_QUERY_RAY_T_MIN] = EITHER(RAY_T_MIN),
    [IR_QUERY_WORLD_RAY_ORIGIN] = EITHER(WORLD_RAY_ORIGIN),
    [IR_QUERY_WORLD_RAY_DIRECTION] = EITHER(WORLD_RAY_DIRECTION),
};

static const uint16_t hit_ops[] = {
    [IR_QUERY_T] = DXIL_HIT_RAY_T_CURRENT,
    [IR_QUERY_INSTANCE_INDEX] = DXIL_HIT_INSTANCE_INDEX,
    [IR_QUERY_INSTANCE_ID] = DXIL_HIT_INSTANCE_ID,
    [IR_QUERY_GEOMETRY_INDEX] = DXIL_HIT_GEOMETRY_INDEX,
    [IR_QUERY_PRIMITIVE_INDEX] = DXIL_HIT_PRIMITIVE_INDEX,
    [IR_QUERY_OBJECT_RAY_ORIGIN] = DXIL_HIT_OBJECT_RAY_ORIGIN,
    [IR_QUERY_OBJECT_RAY_DIRECTION] = DXIL_HIT_OBJECT_RAY_DIRECTION,
    [IR_QUERY_OBJECT_TO_WORLD] = DXIL_HIT_OBJECT_TO_WORLD,
    [IR_QUERY_WORLD_TO_OBJECT] = DXIL_HIT_WORLD_TO_OBJECT,
    [IR_QUERY_RAY_FLAGS] = DXIL_HIT_RAY_FLAGS,
    [IR_QUERY_RAY_T_MIN] = DXIL_HIT_RAY_T_MIN,
    [IR_QUERY_WORLD_RAY_ORIGIN] = DXIL_HIT_WORLD_RAY_ORIGIN,
    [IR_QUERY_WORLD_RAY_DIRECTION] = DXIL_HIT_WORLD_RAY_DIRECTION,
    [IR_QUERY_IS_MISS] = DXIL_HIT_IS_MISS,
    [IR_QUERY_IS_HIT] = DXIL_HIT_IS_HIT,
    [IR_QUERY_IS_NOP] = DXIL_HIT_IS_NOP,
    [IR_QUERY_HIT_KIND] = DXIL_HIT_HIT_KIND,
    [IR_QUERY_SHADER_INDEX] = DXIL_HIT_SHADER_TABLE_INDEX,
};

// Of a ray query or a hit object.
static BcValue read_property(Writer *w, const IrInstruction *instruction, BcValue owner) {
    bool is_hit = instruction->op == IR_HIT_GET;
    BcValue (*const column)(Writer *, uint32_t) = is_hit ? dxil_u32 : dxil_byte;
    uint32_t lane = instruction->imm / IR_QUERY_LANE,
             property = instruction->imm % IR_QUERY_COMMITTED;
    DxilOp op = is_hit ? hit_ops[property]
                       : query_ops[property][(instruction->imm & IR_QUERY_COMMITTED) != 0];
    bool is_matrix = property == IR_QUERY_OBJECT_TO_WORLD || property == IR_QUERY_WORLD_TO_OBJECT;
    BcValue row = is_matrix ? dxil_u32(w, lane % 3) : column(w, lane);
    return dxil_call(w, op, w->scalar_types[instruction->type->scalar],
                     BC_LIST(owner, row, column(w, lane / 3)));
}

static BcValue allocate_query(Writer *w, const IrType *type) {
    enum { ALLOW_OPACITY_MICROMAPS = 1 };
    BcValue flags = dxil_u32(w, type->count);
    if (type->resource.flags & IR_RESOURCE_MICROMAPS)
        return dxil_call(w, DXIL_ALLOCATE_RAY_QUERY_2, NULL,
                         BC_LIST(flags, dxil_u32(w, ALLOW_OPACITY_MICROMAPS)));
    return dxil_call(w, DXIL_ALLOCATE_RAY_QUERY, NULL, &flags, 1);
}

// Each op's operands are its operation's arguments, in order. A payload's type is the overload.
BcValue dxil_write_stage(Writer *w, const IrInstruction *instruction, const IrValue *operands) {
    if (instruction->op == IR_QUERY_GET || instruction->op == IR_HIT_GET)
        return read_property(w, instruction, dxil_operand(w, operands[0]));
    if (instruction->op == IR_QUERY_ALLOCATE)
        return allocate_query(w, instruction->type);
    BcValue arguments[16] = {dxil_byte(w, instruction->imm)};
    uint32_t count = instruction->operand_count == 0;
    for (uint32_t i = 0; i < instruction->operand_count; i++)
        count += dxil_list_lanes(w, operands[i], arguments + count);
    const BcType *last = dxil_type_of(w, arguments[count - 1]);
    const BcType *payload = last->kind == BC_TYPE_POINTER ? last : NULL;
    if (instruction->op == IR_DISPATCH_MESH && w->dxil_entry && payload)
        w->dxil_entry->payload_size = payload->element->size;
    bool has_attributes = instruction->op == IR_HIT_FROM_QUERY && payload;
    return dxil_call(
        w, has_attributes ? DXIL_HIT_FROM_RAY_QUERY_WITH_ATTRIBUTES : stage_ops[instruction->op],
        payload, arguments, count);
}
