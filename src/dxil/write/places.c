// Follows pointers as places, and loads and stores through them, whatever kind of memory they are
// in.
#include "dxil/write/writer.h"

static BcValue dynamic_part(Writer *w, Offset offset) {
    uint32_t shift = 0;
    while (shift < 31 && offset.scale > 1U << shift)
        shift++;
    return offset.scale == 1U << shift
               ? dxil_binary(w, IR_SHIFT_LEFT, IR_U32, offset.dynamic, dxil_u32(w, shift))
               : dxil_binary(w, IR_MULTIPLY, IR_U32, offset.dynamic, dxil_u32(w, offset.scale));
}

void dxil_add_offset(Writer *w, Offset *offset, BcValue index, uint32_t stride) {
    uint64_t bits;
    if (bc_constant_bits(w->module, dxil_defined(w, index), &bits)) {
        offset->constant += (uint32_t)bits * stride;
    } else if (offset->dynamic) {
        BcValue before = dynamic_part(w, *offset);
        offset->dynamic =
            dxil_binary(w, IR_ADD, IR_U32, before, dynamic_part(w, (Offset){index, stride, 0}));
        offset->scale = 1;
    } else {
        offset->dynamic = index;
        offset->scale = stride;
    }
}

BcValue dxil_offset_value(Writer *w, Offset offset) {
    BcValue constant = dxil_u32(w, offset.constant);
    return offset.dynamic ? dxil_binary(w, IR_ADD, IR_U32, dynamic_part(w, offset), constant)
                          : constant;
}

Place *dxil_keep_place(Writer *w, Place place) {
    return COPY_ARRAY(w->arena, &place, 1);
}

const Place *dxil_place(Writer *w, IrValue pointer) {
    if (!ir_is_global(pointer)) {
        if (ir_is_constant(pointer))
            job_fatal(w->job, w->loc, "this resource is used before it has a value");
        return w->slots[pointer].place;
    }
    const IrGlobal *global = ir_global(w->ir, pointer);
    GlobalFacts *facts = &w->globals[ir_value_index(pointer)];
    if (facts->place)
        return facts->place;
    if (global->space == IR_SPACE_HANDLE)
        facts->place = dxil_keep_place(w, dxil_resource_place(w, global));
    else if (global->space == IR_SPACE_INPUT || global->space == IR_SPACE_OUTPUT)
        facts->place = dxil_keep_place(w, dxil_signature_place(w, global));
    else if (global->space == IR_SPACE_PRIVATE || global->space == IR_SPACE_WORKGROUP)
        facts->place = dxil_keep_place(w, dxil_global_variable(w, global));
    else
        dxil_unsupported(w, "this kind of variable");
    return facts->place;
}

Place dxil_step(Writer *w, const Place *place, BcValue index) {
    Place part = *place;
    uint64_t member;
    bc_constant_bits(w->module, index, &member);
    if (place->kind == PLACE_SIGNATURE)
        dxil_step_in_signature(w, &part, index);
    else if (place->kind == PLACE_CONSTANTS || place->kind == PLACE_BUFFER)
        dxil_step_in_buffer(w, &part, index);
    else if (place->kind == PLACE_RESOURCE)
        dxil_add_offset(w, &part.offset, index, dxil_lane_count(w, place->type->element));
    else
        dxil_step_in_variable(w, &part, index);
    part.type = ir_part_type(place->type, (uint32_t)member);
    return part;
}

// Loads into the lanes, or stores from them.
static void transfer(Writer *w, const Place *place, BcValue *lanes, bool is_store) {
    const IrType *type = place->type;
    if (place->kind == PLACE_BUFFER && !ir_is_aggregate(type)) {
        dxil_transfer_buffer(w, place, lanes, is_store);
    } else if (place->kind == PLACE_CONSTANTS && type->kind == IR_TYPE_SCALAR) {
        lanes[0] = dxil_load_constant(w, place);
    } else if (place->kind == PLACE_SIGNATURE &&
               (type->kind == IR_TYPE_SCALAR ||
                (type->kind == IR_TYPE_VECTOR &&
                 place->global->io.system_value == IR_SV_PRIMITIVE_INDICES))) {
        dxil_transfer_signature(w, place, lanes, is_store);
    } else if (place->kind == PLACE_QUERY && !is_store) {
        lanes[0] = place->base;
    } else if (place->kind == PLACE_QUERY || place->kind == PLACE_TEXEL ||
               place->kind == PLACE_RESOURCE) {
        dxil_unsupported(w, "copying this object");
    } else if (place->kind > PLACE_NATIVE || !dxil_transfer_variable(w, place, lanes, is_store)) {
        for (uint32_t i = 0; i < type->count && dxil_lane_count(w, type) > 0; i++) {
            Place part = dxil_step(w, place, dxil_u32(w, i));
            transfer(w, &part, lanes + dxil_lane_start(w, type, i), is_store);
        }
    }
}

Lanes dxil_load(Writer *w, const Place *place) {
    BcValue *lanes = dxil_new_lanes(w, dxil_lane_count(w, place->type));
    transfer(w, place, lanes, false);
    return lanes;
}

void dxil_store(Writer *w, const Place *place, Lanes lanes) {
    transfer(w, place, (BcValue *)lanes, true);
}
