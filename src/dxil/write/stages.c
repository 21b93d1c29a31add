// The operations of geometry, mesh and ray-tracing shaders, and ray queries.
#include "dxil/write/writer.h"

static const uint8_t stage_ops[IR_OP_COUNT] = {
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

static BcValue query_of(Writer *w, IrValue pointer) {
    const Place *place = dxil_place(w, pointer);
    // Only a static that the optimiser has made a local is ever allocated.
    if (place->global)
        dxil_unsupported(w, "a static ray query that an exported function uses");
    return place->kind == PLACE_QUERY ? place->base : dxil_load(w, place)[0];
}

static Lanes read_query(Writer *w, const IrInstruction *instruction, BcValue query) {
    const IrType *type = instruction->type;
    DxilOp op = query_ops[instruction->imm & ~(uint32_t)IR_QUERY_COMMITTED]
                         [(instruction->imm & IR_QUERY_COMMITTED) != 0];
    uint32_t count = dxil_lane_count(w, type);
    BcValue *result = dxil_new_lanes(w, count);
    for (uint32_t i = 0; i < count; i++) {
        BcValue lane = type->kind == IR_TYPE_MATRIX ? dxil_u32(w, i % 3) : dxil_byte(w, i);
        result[i] = dxil_call(w, op, w->scalar_types[type->scalar],
                              BC_LIST(query, lane, dxil_byte(w, i / 3)));
    }
    return result;
}

static BcValue payload_pointer(Writer *w, IrValue pointer) {
    const Place *place = dxil_place(w, pointer);
    if (place->kind != PLACE_NATIVE || place->type->kind != IR_TYPE_STRUCT)
        job_fatal(w->job, w->loc, "a payload must be a variable of a struct type");
    return dxil_pointer_to(w, place);
}

// Each op's operands are its operation's arguments, in order.
Lanes dxil_write_stage(Writer *w, const IrInstruction *instruction, const IrValue *operands) {
    if (instruction->op == IR_QUERY_GET)
        return read_query(w, instruction, query_of(w, operands[0]));
    BcValue arguments[16] = {dxil_byte(w, instruction->imm)};
    const BcType *overload = NULL;
    uint32_t count = instruction->operand_count == 0;
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        const IrType *type = dxil_ir_type(w, operands[i]);
        if (type->kind == IR_TYPE_RESOURCE) {
            arguments[count++] = dxil_place(w, operands[i])->base;
        } else if (type->kind == IR_TYPE_POINTER && type->element->kind == IR_TYPE_RAY_QUERY) {
            arguments[count++] = query_of(w, operands[i]);
        } else if (type->kind == IR_TYPE_POINTER) {
            arguments[count] = payload_pointer(w, operands[i]);
            overload = dxil_type_of(w, arguments[count++]);
        }
        for (uint32_t j = 0; ir_is_lanes(type) && j < type->count; j++)
            arguments[count++] = dxil_defined(w, dxil_lanes(w, operands[i])[j]);
    }
    if (instruction->op == IR_DISPATCH_MESH && w->dxil_entry && overload)
        w->dxil_entry->payload_size = overload->element->size;
    BcValue call = dxil_call(w, stage_ops[instruction->op], overload, arguments, count);
    return COPY_ARRAY(w->arena, &call, 1);
}
