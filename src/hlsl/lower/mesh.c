// Mesh and amplification shaders: their special parameters, and their two intrinsics.
#include "hlsl/lower/inline_spirv.h"
#include "hlsl/lower/intrinsic.h"
#include "hlsl/lower/signature.h"

enum { MAX_MESH_OUTPUTS = 256 };

// SPV_NV_mesh_shader passes a payload as one stage variable for each member.
static IrValue nv_payload_member(Lowering *l, const Type *payload, uint32_t member, IrSpace space) {
    enum { DECORATION_OFFSET = 35, DECORATION_PER_TASK_NV = 5273 };
    uint64_t key =
        (uint64_t)payload->canonical->id << 32 | member << 1 | (space == IR_SPACE_OUTPUT);
    IrValue value = map_get(&l->payload_members, key);
    if (value != IR_NONE)
        return value;
    const IrMember *placed = &storage_layout(l, payload).type->members[member];
    IrGlobal *global = ir_new_global(l->module, space, value_type(l, payload)->members[member].type,
                                     placed->name, l->b->loc);
    add_decoration(l, &global->decorations, DECORATION_OFFSET, &placed->offset, 1);
    add_decoration(l, &global->decorations, DECORATION_PER_TASK_NV, NULL, 0);
    map_put(l->arena, &l->payload_members, key, global->value);
    return global->value;
}

static Place payload_parameter(Lowering *l, Interface *interface, const Variable *parameter) {
    const Type *type = parameter->type;
    if (type->kind != TYPE_STRUCT || (parameter->modifiers & MODIFIER_OUT))
        job_fatal(l->job, parameter->loc, "a mesh shader's payload must be a struct, and an input");
    const IrType *contents = value_type(l, type);
    if (!vulkan_uses_nv_mesh(l->options)) {
        IrGlobal *global = ir_new_global(l->module, IR_SPACE_TASK_PAYLOAD, contents,
                                         parameter->name, parameter->loc);
        vec_push(l->arena, &interface->entry->interface, global);
        return pointer_place(type, global->value);
    }
    IrValue *members = NEW_ARRAY(l->arena, IrValue, contents->count);
    for (uint32_t i = 0; i < contents->count; i++)
        members[i] = ir_load(l->b, nv_payload_member(l, type, i, IR_SPACE_INPUT));
    return value_place(type, ir_construct(l->b, contents, members, contents->count));
}

static Place indices_parameter(Lowering *l, Interface *interface, const Variable *parameter) {
    const Type *type = parameter->type, *element = type->element;
    IrPrimitive topology = interface->entry->output_primitive;
    unsigned lanes = topology == IR_PRIMITIVE_TRIANGLE ? 3 : topology == IR_PRIMITIVE_LINE ? 2 : 1;
    if (!type_is_numeric(element) || element->scalar != SCALAR_UINT ||
        type_lane_count(element) != lanes)
        job_fatal(l->job, parameter->loc,
                  "with this topology, the indices must be an array of '%s'",
                  type_name(l->types, type_lanes(l->types, SCALAR_UINT, lanes)));
    Signature *leaf = NEW(l->arena, Signature);
    *leaf = (Signature){
        .type = element, .point = MESH_PRIMITIVE_OUT, .stored = element, .is_arrayed = true};
    if (vulkan_uses_nv_mesh(l->options)) {
        leaf->is_piecewise = leaf->is_flat = true;
        leaf->stored = type =
            type_array(l->types, type_scalar(l->types, SCALAR_UINT), lanes * type->count);
    }
    leaf->global = new_stage_global(l, interface, true, type, parameter->name, parameter->loc);
    leaf->global->io.system_value = IR_SV_PRIMITIVE_INDICES;
    return (Place){.kind = PLACE_STAGE, .type = parameter->type, .signature = leaf};
}

Place mesh_parameter(Lowering *l, Interface *interface, const Variable *parameter) {
    const Type *type = parameter->type;
    IrEntryPoint *entry = interface->entry;
    if (parameter->modifiers & MODIFIER_PAYLOAD)
        return payload_parameter(l, interface, parameter);
    if (type->kind != TYPE_ARRAY || type->count == 0 || type->element->kind == TYPE_ARRAY)
        job_fatal(l->job, parameter->loc,
                  "a mesh's output must be an array of one dimension, with a size");
    if (type->count > MAX_MESH_OUTPUTS && l->target->interface.checks_stage_limits)
        job_error(l->job, parameter->loc, "a mesh has at most %d vertices and primitives",
                  MAX_MESH_OUTPUTS);
    bool is_vertices = parameter->modifiers & MODIFIER_VERTICES;
    uint32_t *count = is_vertices ? &entry->output_vertex_count : &entry->output_primitive_count;
    if (!is_vertices && *count != 0 && *count != type->count)
        job_error(l->job, entry->loc,
                  "this mesh shader's primitives and indices differ in size: %u and %u", *count,
                  type->count);
    *count = type->count;
    if (parameter->modifiers & MODIFIER_INDICES)
        return indices_parameter(l, interface, parameter);
    Port port = {is_vertices ? MESH_VERTEX_OUT : MESH_PRIMITIVE_OUT, type->count, 0};
    return (Place){.kind = PLACE_STAGE,
                   .type = type,
                   .signature = make_signature(l, interface, port, type->element, parameter)};
}

void check_mesh_entry(Lowering *l, const Function *function) {
    uint32_t seen = 0;
    for (uint32_t i = 0; i < function->parameters.count; i++) {
        const Variable *parameter = function->parameters.items[i];
        uint32_t role = parameter->modifiers & (MODIFIER_MESH_OUTPUT | MODIFIER_PAYLOAD);
        if (role & seen)
            job_error(l->job, parameter->loc, "a mesh shader has only one parameter of this kind");
        seen |= role;
    }
    if (l->target->interface.needs_mesh_outputs &&
        (!(seen & MODIFIER_VERTICES) || !(seen & MODIFIER_INDICES)))
        job_error(l->job, function->loc,
                  "a mesh shader needs 'out vertices' and 'out indices' parameters");
}

static void store_nv_count(Lowering *l, IrSystemValue which, IrValue count) {
    ir_store(l->b, system_value_pointer(l, which, IR_SPACE_OUTPUT, u32_type(l)), count);
}

IrValue lower_set_mesh_counts(Lowering *l, const Invocation *call) {
    if (vulkan_uses_nv_mesh(l->options))
        store_nv_count(l, IR_SV_PRIMITIVE_COUNT_NV, call->values[1]);
    else
        ir_emit(l->b, IR_SET_MESH_COUNTS, NULL, 0, call->values, 2);
    return IR_NONE;
}

static void synchronise_group(Lowering *l) {
    ir_emit(l->b, IR_BARRIER, NULL, IR_BARRIER_SYNCHRONISE | IR_BARRIER_GROUP_MEMORY, NULL, 0);
}

IrValue lower_dispatch_mesh(Lowering *l, const Invocation *call) {
    Place payload = call->places[3];
    const IrType *contents = value_type(l, payload.type);
    if (vulkan_uses_nv_mesh(l->options)) {
        synchronise_group(l);
        IrValue count = ir_binary(l->b, IR_MULTIPLY, call->values[1], call->values[2]);
        store_nv_count(l, IR_SV_TASK_COUNT_NV,
                       ir_binary(l->b, IR_MULTIPLY, call->values[0], count));
        IrValue value = load_place(l, &payload);
        for (uint32_t i = 0; i < contents->count; i++) {
            IrValue member = ir_extract(l->b, value, i);
            ir_store(l->b, nv_payload_member(l, payload.type, i, IR_SPACE_OUTPUT), member);
        }
        return IR_NONE;
    }
    IrSpace space =
        payload.kind == PLACE_POINTER ? pointer_space(l, payload.value) : IR_SPACE_INPUT;
    bool is_in_place = l->target->interface.has_global_payloads
                           ? space == IR_SPACE_TASK_PAYLOAD && ir_is_global(payload.value)
                           : space == IR_SPACE_WORKGROUP || space == IR_SPACE_FUNCTION;
    if (!is_in_place) {
        if (l->target->interface.has_global_payloads && space == IR_SPACE_WORKGROUP)
            synchronise_group(l);
        IrValue value = load_place(l, &payload);
        payload = shared_data_place(l, payload.type, IR_SPACE_TASK_PAYLOAD);
        store_place(l, &payload, value);
    }
    IR_EMIT(l->b, IR_DISPATCH_MESH, NULL, 0, call->values[0], call->values[1], call->values[2],
            payload.value);
    return IR_NONE;
}
