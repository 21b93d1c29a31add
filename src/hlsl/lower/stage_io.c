// Moving values between an entry point's parameters and its stage variables.
#include "hlsl/lower/intrinsic.h"
#include "hlsl/lower/signature.h"

static IrValue leaf_pointer(Lowering *l, const Signature *leaf, IrValue vertex) {
    return leaf->is_arrayed && !leaf->is_flat ? ir_access(l->b, leaf->global->value, vertex)
                                              : leaf->global->value;
}

// One scalar of a piecewise leaf.
static IrValue piece_pointer(Lowering *l, const Signature *leaf, IrValue vertex,
                             uint32_t component) {
    IrValue index = u32_constant(l, leaf->first + component);
    if (leaf->is_flat) {
        IrValue start = ir_binary(l->b, IR_MULTIPLY, ir_convert(l->b, vertex, IR_U32),
                                  u32_constant(l, type_lane_count(leaf->type)));
        index = ir_binary(l->b, IR_ADD, start, index);
    }
    return ir_access(l->b, leaf_pointer(l, leaf, vertex), index);
}

// The flags that make Vulkan's built-ins behave as Direct3D's do.
static IrValue adapt_input(Lowering *l, const Signature *leaf, IrValue value) {
    const VulkanOptions *options = &l->options->vulkan;
    IrSystemValue which = leaf->io.system_value;
    if (which == IR_SV_POSITION && leaf->point == PIXEL_IN && options->dx_position_w) {
        IrValue w = ir_extract(l->b, value, 3);
        return ir_insert(
            l->b, value,
            ir_binary(l->b, IR_DIVIDE, ir_constant_float(l->module, ir_type_of(l->b, w), 1), w), 3);
    }
    IrSystemValue base = IR_SV_NONE;
    if (which == IR_SV_INSTANCE_ID && options->nonzero_base_instance)
        base = IR_SV_BASE_INSTANCE;
    if (which == IR_SV_VERTEX_ID && options->nonzero_base_vertex)
        base = IR_SV_BASE_VERTEX;
    if (base == IR_SV_NONE)
        return value;
    return ir_binary(l->b, IR_SUBTRACT, value,
                     ir_convert(l->b, read_system_value(l, base, u32_type(l)), IR_U32));
}

static bool is_inverted(const Lowering *l, const Signature *leaf) {
    return l->target->interface.has_builtins && l->options->vulkan.invert_y &&
           leaf->io.system_value == IR_SV_POSITION &&
           (leaf->point & (VERTEX_OUT | DOMAIN_OUT | GEOMETRY_OUT | MESH_VERTEX_OUT));
}

static IrValue invert_y(Lowering *l, IrValue position) {
    return ir_insert(l->b, position, ir_unary(l->b, IR_NEGATE, ir_extract(l->b, position, 1)), 1);
}

static IrValue load_leaf(Lowering *l, const Signature *leaf, IrValue vertex) {
    if (leaf->io.system_value == IR_SV_HELPER_LANE)
        return convert_value(
            l, ir_emit(l->b, IR_IS_HELPER_LANE, value_type(l, leaf->stored), 0, NULL, 0),
            leaf->stored, leaf->type);
    if (leaf->is_piecewise) {
        uint32_t count = (uint32_t)type_component_count(leaf->type);
        TypedValue *pieces = NEW_ARRAY(l->arena, TypedValue, count);
        for (uint32_t i = 0; i < count; i++)
            pieces[i] = (TypedValue){ir_load(l->b, piece_pointer(l, leaf, vertex, i)),
                                     leaf->stored->element};
        return build_flattened(l, leaf->type, pieces, count);
    }
    IrValue value = ir_load(l->b, leaf_pointer(l, leaf, vertex));
    if (l->target->interface.has_builtins)
        value = is_inverted(l, leaf) ? invert_y(l, value) : adapt_input(l, leaf, value);
    return convert_value(l, value, leaf->stored, leaf->type);
}

IrValue load_stage(Lowering *l, const Signature *signature, IrValue vertex) {
    if (signature->is_empty)
        return zero_of(l, signature->type);
    if (signature->parts == NULL)
        return load_leaf(l, signature, vertex);
    const IrType *type = value_type(l, signature->type);
    IrValue *parts = NEW_ARRAY(l->arena, IrValue, type->count);
    for (uint32_t i = 0; i < type->count; i++)
        parts[i] = load_stage(l, &signature->parts[i], vertex);
    return ir_construct(l->b, type, parts, type->count);
}

static void store_leaf(Lowering *l, const Signature *leaf, IrValue vertex, IrValue value) {
    // Nothing reads an output that the shader never set, so it needs no store.
    if (ir_is_undefined(l->module, value))
        return;
    value = mark_precise(l, value, leaf->type, leaf->is_precise);
    if (leaf->io.system_value == IR_SV_POSITION)
        l->position = value;
    if (!leaf->is_piecewise) {
        value = convert_value(l, value, leaf->type, leaf->stored);
        if (is_inverted(l, leaf))
            value = invert_y(l, value);
        ir_store(l->b, leaf_pointer(l, leaf, vertex), value);
        return;
    }
    uint32_t count = (uint32_t)type_component_count(leaf->type);
    IrValue pieces = build_flattened(l, type_array(l->types, leaf->stored->element, count),
                                     &(TypedValue){value, leaf->type}, 1);
    for (uint32_t i = 0; i < count; i++) {
        IrValue pointer = piece_pointer(l, leaf, vertex, i);
        ir_store(l->b, pointer, ir_extract(l->b, pieces, i));
    }
}

void store_stage(Lowering *l, const Signature *signature, IrValue vertex, IrValue value) {
    if (signature->is_empty)
        return;
    if (signature->parts == NULL) {
        store_leaf(l, signature, vertex, value);
        return;
    }
    for (uint32_t i = 0; i < value_type(l, signature->type)->count; i++)
        store_stage(l, &signature->parts[i], vertex, ir_extract(l->b, value, i));
}

static Place stage_place(Lowering *l, const Signature *signature, IrValue vertex) {
    if (signature->is_empty)
        return value_place(signature->type, zero_of(l, signature->type));
    bool is_direct =
        signature->parts == NULL && !signature->is_piecewise && !is_inverted(l, signature) &&
        value_type(l, stored_type(l, signature->type)) == value_type(l, signature->stored);
    Place place = {
        .kind = PLACE_STAGE, .type = signature->type, .value = vertex, .signature = signature};
    if (is_direct)
        place = pointer_place(signature->type, leaf_pointer(l, signature, vertex));
    place.is_precise = signature->is_precise;
    return place;
}

Place stage_part(Lowering *l, Place whole, uint32_t part) {
    return stage_place(l, &whole.signature->parts[part], whole.value);
}

Place stage_element(Lowering *l, Place whole, IrValue index, const Type *type) {
    const Signature *signature = whole.signature;
    if (whole.value == IR_NONE)
        return stage_place(l, signature, index);
    uint64_t constant;
    if (!ir_scalar_constant(l->module, index, &constant) || constant >= whole.type->count)
        return value_place(
            type, lowering_error(l, type, "this output of a mesh shader needs a constant index"));
    if (signature->parts != NULL)
        return stage_part(l, whole, (uint32_t)constant);
    Signature *element = arena_copy(l->arena, signature, sizeof *signature);
    element->type = type;
    element->first += (uint32_t)(constant * type_component_count(type));
    if (!signature->is_piecewise)
        lowering_error(l, type, "this system value cannot be an array in a mesh shader");
    return stage_place(l, element, whole.value);
}

IrValue load_stage_place(Lowering *l, const Place *place) {
    if (place->value == IR_NONE)
        return lowering_error(l, place->type, "a mesh shader cannot read its outputs");
    return load_stage(l, place->signature, place->value);
}

void store_stage_place(Lowering *l, const Place *place, IrValue value) {
    if (place->value != IR_NONE) {
        store_stage(l, place->signature, place->value, value);
        return;
    }
    for (uint32_t i = 0; i < place->type->count; i++) {
        IrValue element = ir_extract(l->b, value, i);
        store_stage(l, place->signature, u32_constant(l, i), element);
    }
}

bool store_stage_lanes(Lowering *l, const Place *lanes, IrValue value) {
    const Signature *leaf = lanes->base->signature;
    if (!leaf->is_piecewise && leaf->stored->kind != TYPE_VECTOR)
        return false;
    const Type *from = type_scalar(l->types, lanes->type->scalar);
    const Type *to = type_scalar(l->types, type_innermost(leaf->stored)->scalar);
    for (unsigned i = 0; i < type_lane_count(lanes->type); i++) {
        IrValue scalar = convert_value(l, get_component(l, value, lanes->type, i), from, to);
        if (lanes->lanes[i] == 1 && is_inverted(l, leaf))
            scalar = ir_unary(l->b, IR_NEGATE, scalar);
        IrValue vertex = lanes->base->value;
        ir_store(l->b,
                 leaf->is_piecewise ? piece_pointer(l, leaf, vertex, lanes->lanes[i])
                                    : ir_access(l->b, leaf_pointer(l, leaf, vertex),
                                                u32_constant(l, lanes->lanes[i])),
                 scalar);
    }
    return true;
}

IrValue lower_stream(Lowering *l, const Invocation *call) {
    if (call->object.kind != PLACE_STREAM)
        return lowering_error(l, call->type,
                              "a stream must come from the geometry shader's parameters");
    if (l->target->code.dxc_merges_streams && call->object.signature->io.stream != 0)
        job_warning(
            l->job, WARNING_DXC_DIFFERENCE, l->b->loc,
            "this needs Vulkan's geometryStreams feature; dxc emits these vertices into the first stream");
    if (call->row->op == IR_EMIT_VERTEX)
        store_stage(l, call->object.signature, IR_NONE, call->values[0]);
    ir_emit(l->b, (IrOp)call->row->op, NULL, call->object.signature->io.stream, NULL, 0);
    return IR_NONE;
}
