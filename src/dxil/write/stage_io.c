// Loads and stores of a stage's inputs and outputs. Their pointers are `component`s.
#include "dxil/write/writer.h"

// The system values that an operation gives.
static const uint16_t system_value_ops[IR_SV_COUNT] = {
    [IR_SV_BASE_VERTEX] = DXIL_START_VERTEX_LOCATION,
    [IR_SV_BASE_INSTANCE] = DXIL_START_INSTANCE_LOCATION,
    [IR_SV_PRIMITIVE_ID] = DXIL_PRIMITIVE_ID,
    [IR_SV_VIEW_ID] = DXIL_VIEW_ID,
    [IR_SV_SAMPLE_INDEX] = DXIL_SAMPLE_INDEX,
    [IR_SV_COVERAGE] = DXIL_COVERAGE,
    [IR_SV_INNER_COVERAGE] = DXIL_INNER_COVERAGE,
    [IR_SV_DISPATCH_THREAD_ID] = DXIL_THREAD_ID,
    [IR_SV_GROUP_ID] = DXIL_GROUP_ID,
    [IR_SV_GROUP_THREAD_ID] = DXIL_THREAD_ID_IN_GROUP,
    [IR_SV_GROUP_INDEX] = DXIL_FLATTENED_THREAD_ID_IN_GROUP,
    [IR_SV_LANE_INDEX] = DXIL_WAVE_GET_LANE_INDEX,
    [IR_SV_LANE_COUNT] = DXIL_WAVE_GET_LANE_COUNT,
    [IR_SV_CONTROL_POINT_ID] = DXIL_OUTPUT_CONTROL_POINT_ID,
    [IR_SV_GS_INSTANCE_ID] = DXIL_GS_INSTANCE_ID,
    [IR_SV_DOMAIN_LOCATION] = DXIL_DOMAIN_LOCATION,
    [IR_SV_LAUNCH_ID] = DXIL_DISPATCH_RAYS_INDEX,
    [IR_SV_LAUNCH_SIZE] = DXIL_DISPATCH_RAYS_DIMENSIONS,
    [IR_SV_WORLD_RAY_ORIGIN] = DXIL_WORLD_RAY_ORIGIN,
    [IR_SV_WORLD_RAY_DIRECTION] = DXIL_WORLD_RAY_DIRECTION,
    [IR_SV_OBJECT_RAY_ORIGIN] = DXIL_OBJECT_RAY_ORIGIN,
    [IR_SV_OBJECT_RAY_DIRECTION] = DXIL_OBJECT_RAY_DIRECTION,
    [IR_SV_OBJECT_TO_WORLD] = DXIL_OBJECT_TO_WORLD,
    [IR_SV_WORLD_TO_OBJECT] = DXIL_WORLD_TO_OBJECT,
    [IR_SV_RAY_T_MIN] = DXIL_RAY_T_MIN,
    [IR_SV_RAY_T_CURRENT] = DXIL_RAY_T_CURRENT,
    [IR_SV_RAY_FLAGS] = DXIL_RAY_FLAGS,
    [IR_SV_HIT_KIND] = DXIL_HIT_KIND,
    [IR_SV_RAY_INSTANCE_INDEX] = DXIL_INSTANCE_INDEX,
    [IR_SV_RAY_INSTANCE_ID] = DXIL_INSTANCE_ID,
    [IR_SV_RAY_GEOMETRY_INDEX] = DXIL_GEOMETRY_INDEX,
};

Component dxil_component_at(const Writer *w, IrValue pointer) {
    const IrInstruction *instruction = &w->function->code.items[pointer];
    const IrValue *operands = ir_operands(w->function, instruction);
    const IrGlobal *global = ir_global(w->ir, operands[0]);
    const GlobalFacts *facts = dxil_global_facts(w, global);
    Component at = {global,           facts->signature, facts->number, instruction->imm,
                    facts->first_row, operands[1],      operands[2]};
    // Each render target is an element of its own, and an array's come last first.
    uint64_t row = 0;
    if (global->io.system_value == IR_SV_TARGET && ir_scalar_constant(w->ir, at.row, &row)) {
        at.element -= (uint32_t)row;
        at.first_row = 0;
        at.row = IR_NONE;
    }
    return at;
}

void dxil_spell_component(Writer *w, Component at, BcValue arguments[3]) {
    arguments[0] = dxil_u32(w, at.element);
    arguments[1] = at.first_row == 0 && at.row ? dxil_operand(w, at.row)
                                               : dxil_index_from(w, at.first_row, at.row);
    arguments[2] = dxil_byte(w, at.column);
}

static BcValue read_system_value(Writer *w, Component at, IrScalar scalar) {
    const IrStageIo *io = &at.global->io;
    DxilOp op = io->system_value == IR_SV_PRIMITIVE_ID && !io->semantic
                    ? DXIL_PRIMITIVE_INDEX
                    : system_value_ops[io->system_value];
    if (!op)
        dxil_unsupported(w, "this system value");
    const char *signature = dxil_class_of(op)->signature;
    BcValue column = dxil_byte(w, at.column), arguments[2] = {column, column};
    if (signature[1] == 'i')
        arguments[0] = signature[2] ? dxil_operand(w, at.row) : dxil_u32(w, at.column);
    return dxil_convert(w, dxil_call(w, op, NULL, arguments, 2),
                        signature[0] == 'f' ? IR_F32 : IR_U32, scalar);
}

BcValue dxil_load_component(Writer *w, IrValue pointer, IrScalar scalar) {
    Component at = dxil_component_at(w, pointer);
    if (at.signature == DXIL_SIGNATURE_COUNT)
        return read_system_value(w, at, scalar);
    if (at.signature != DXIL_INPUTS &&
        (!w->entry || (w->entry->stage != STAGE_HULL && w->entry->stage != STAGE_DOMAIN)))
        job_fatal(w->job, w->loc, "this output cannot be read");
    DxilOp op = at.signature == DXIL_PATCH     ? DXIL_LOAD_PATCH_CONSTANT
                : at.signature == DXIL_OUTPUTS ? DXIL_LOAD_OUTPUT_CONTROL_POINT
                                               : DXIL_LOAD_INPUT;
    BcValue arguments[4] = {[3] = dxil_operand(w, at.vertex)};
    dxil_spell_component(w, at, arguments);
    return dxil_call(w, op, w->scalar_types[scalar], arguments, COUNT_OF(arguments));
}

BcValue dxil_store_component(Writer *w, IrValue pointer, IrValue value) {
    Component at = dxil_component_at(w, pointer);
    BcValue vertex = dxil_operand(w, at.vertex), arguments[5] = {vertex};
    if (at.global->io.system_value == IR_SV_PRIMITIVE_INDICES) {
        arguments[3] = dxil_u32(w, 0); // for a line
        dxil_list_lanes(w, value, arguments + 1);
        return dxil_call(w, DXIL_EMIT_INDICES, NULL, arguments, 4);
    }
    bool is_mesh = w->entry->stage == STAGE_MESH;
    DxilOp op = at.signature == DXIL_PATCH
                    ? (is_mesh ? DXIL_STORE_PRIMITIVE_OUTPUT : DXIL_STORE_PATCH_CONSTANT)
                    : (is_mesh ? DXIL_STORE_VERTEX_OUTPUT : DXIL_STORE_OUTPUT);
    dxil_spell_component(w, at, arguments);
    arguments[3] = dxil_operand(w, value);
    arguments[4] = vertex;
    return dxil_call(w, op, dxil_type_of(w, arguments[3]), arguments, COUNT_OF(arguments));
}
