// Places: finding their parts, and loading and storing them.
#include "hlsl/lower/place.h"
#include "hlsl/lower/dxc_differences.h"
#include "hlsl/lower/globals.h"
#include "hlsl/lower/intrinsic.h"
#include "hlsl/lower/signature.h"

Place value_place(const Type *type, IrValue value) {
    return (Place){.kind = PLACE_VALUE, .type = type, .value = value};
}

Place pointer_place(const Type *type, IrValue pointer) {
    return (Place){.kind = PLACE_POINTER, .type = type, .value = pointer};
}

Place temporary_place(Lowering *l, const Type *type, Atom name) {
    return pointer_place(type, ir_variable(l->b, value_type(l, type), name));
}

static const Place *keep_place(Lowering *l, Place place) {
    return arena_copy(l->arena, &place, sizeof place);
}

IrSpace pointer_space(const Lowering *l, IrValue pointer) {
    return (IrSpace)ir_type_of(l->b, pointer)->space;
}

// Whether other threads may write its neighbouring components at the same time.
static bool is_shared(const Lowering *l, const Place *place) {
    return place->kind == PLACE_POINTER &&
           !ir_space_has(pointer_space(l, place->value), IR_SPACE_IS_OWN);
}

// What remains of a device address's alignment after some multiple of `step` bytes.
static uint16_t alignment_after(uint16_t alignment, uint32_t step) {
    uint32_t bits = alignment | step;
    return alignment == 0 ? 0 : (uint16_t)(bits & (0 - bits));
}

static Place step_into(Lowering *l, Place whole, IrValue index, const Type *type) {
    const IrType *pointee = ir_type_of(l->b, whole.value)->element;
    uint64_t member = 0;
    if (whole.alignment != 0) {
        uint32_t step = pointee->kind == IR_TYPE_ARRAY ? pointee->stride : type_alignment(type);
        if (pointee->kind == IR_TYPE_STRUCT && ir_scalar_constant(l->module, index, &member))
            step = pointee->members[member].offset;
        whole.alignment = alignment_after(whole.alignment, step);
    }
    whole.type = type;
    whole.value = ir_access(l->b, whole.value, index);
    return whole;
}

static Place flat_part(Place whole, uint64_t first, const Type *type) {
    whole.first += (uint32_t)first;
    whole.type = type;
    return whole;
}

static Place member_place(Lowering *l, Place object, uint32_t member, const Type *type) {
    if (object.kind == PLACE_POINTER)
        return step_into(l, object, u32_constant(l, member), type);
    return value_place(type, ir_extract(l->b, load_place(l, &object), member));
}

Place base_place(Lowering *l, Place object) {
    const Type *base = object.type->record->base;
    if (object.kind == PLACE_FLAT)
        return flat_part(object, 0, base);
    return object.kind == PLACE_STAGE ? stage_part(l, object, 0) : member_place(l, object, 0, base);
}

// An element or a field of a PLACE_START.
static Place part_of_start(Lowering *l, const Place *start, uint32_t index) {
    if (start->type->kind == TYPE_ARRAY)
        return index_place(l, *start->base, u32_constant(l, index), start->type->element);
    return start_place(l,
                       field_place(l, *start->base, start->base->type->record->fields.items[index]),
                       start->type->record->fields.items[index]->type);
}

Place field_place(Lowering *l, Place object, const Variable *field) {
    if (object.kind == PLACE_START)
        return part_of_start(l, &object, field->member);
    if (object.kind == PLACE_FLAT)
        return flat_part(object, field->first_component, field->type);
    if (object.kind == PLACE_POINTER)
        check_matrix_member(l, object.value, field);
    Place place = object.kind == PLACE_STAGE
                      ? stage_part(l, object, field->member)
                      : member_place(l, object, field->member, member_type(l, field));
    if (field->bit_width != 0)
        place = (Place){
            .kind = PLACE_BITS, .type = field->type, .base = keep_place(l, place), .field = field};
    place.is_precise = object.is_precise || (field->modifiers & MODIFIER_PRECISE);
    return place;
}

Place lanes_place(Lowering *l, Place whole, const uint8_t *positions, const Type *type) {
    if (whole.kind == PLACE_VALUE)
        return value_place(type, select_components(l, whole.value, whole.type, positions, type));
    Place place = {.kind = PLACE_LANES, .type = type, .is_precise = whole.is_precise};
    bool is_nested = whole.kind == PLACE_LANES;
    place.base = is_nested ? whole.base : keep_place(l, whole);
    for (unsigned i = 0; i < type_lane_count(type); i++)
        place.lanes[i] = is_nested ? whole.lanes[positions[i]] : positions[i];
    return place;
}

Place start_place(Lowering *l, Place whole, const Type *type) {
    if (type_same(whole.type, type))
        return whole;
    bool is_flat = !is_start_of(whole.type, type) || type_is_long_vector(whole.type) ||
                   whole.kind == PLACE_FLAT;
    if (type_is_unsized(whole.type) || (!is_flat && !type_is_numeric(type)))
        return (Place){.kind = PLACE_START, .type = type, .base = keep_place(l, whole)};
    if (is_flat)
        return (Place){.kind = PLACE_FLAT, .type = type, .base = keep_place(l, whole), .first = 0};
    uint8_t positions[MAX_COMPONENTS];
    kept_positions(whole.type, type, positions);
    return lanes_place(l, whole, positions, type);
}

static Place index_numeric(Lowering *l, Place whole, IrValue index, const Type *type) {
    unsigned count = type_lane_count(type);
    uint64_t constant = 0;
    bool is_long = type_is_long_vector(whole.type);

    if (!is_long &&
        (count == type_lane_count(whole.type) || ir_scalar_constant(l->module, index, &constant))) {
        if (constant >= type_lane_count(whole.type) / count)
            constant = 0; // which the caller has reported, if the code can be reached
        if (whole.kind == PLACE_POINTER && is_true_matrix(whole.type))
            return step_into(l, whole, index, type);
        uint8_t positions[MAX_MATRIX_SIZE];
        for (unsigned i = 0; i < count; i++)
            positions[i] = (uint8_t)(constant * count + i);
        return lanes_place(l, whole, positions, type);
    }
    if (is_shared(l, &whole) ||
        (whole.kind == PLACE_POINTER && (is_long || is_true_matrix(whole.type))))
        return step_into(l, whole, index, type);
    return (Place){.kind = PLACE_PART,
                   .type = type,
                   .is_precise = whole.is_precise,
                   .value = index,
                   .base = keep_place(l, whole)};
}

// A copy that can be indexed dynamically.
static Place spill(Lowering *l, const Place *place) {
    Place copy = temporary_place(l, place->type, 0);
    ir_store(l->b, copy.value, load_place(l, place));
    return copy;
}

Place index_place(Lowering *l, Place whole, IrValue index, const Type *type) {
    if (type_is_numeric(whole.type))
        return index_numeric(l, whole, index, type);
    if (whole.type->is_empty) // so this code cannot run
        return temporary_place(l, type, 0);
    if (whole.kind == PLACE_START)
        return index_place(l, *whole.base, index, type);
    if (whole.kind == PLACE_STAGE)
        return stage_element(l, whole, index, type);
    uint64_t constant;
    if (whole.kind == PLACE_FLAT) {
        if (!ir_scalar_constant(l->module, index, &constant) || constant >= whole.type->count)
            return value_place(
                type,
                lowering_error(l, type,
                               "an array in a cast that is assigned to needs a constant index"));
        return flat_part(whole, constant * type_component_count(type), type);
    }
    if (whole.kind == PLACE_VALUE && ir_scalar_constant(l->module, index, &constant) &&
        constant < whole.type->count)
        return value_place(type, ir_extract(l->b, whole.value, (uint32_t)constant));
    return step_into(l, whole.kind == PLACE_POINTER ? whole : spill(l, &whole), index, type);
}

static Place component_place(Lowering *l, Place whole, unsigned position) {
    const Type *type = whole.type, *scalar = type_scalar(l->types, type->scalar);
    if (is_true_matrix(type)) {
        whole = step_into(l, whole, u32_constant(l, position / type->columns), scalar);
        position %= type->columns;
    }
    if (type_lane_count(type) > 1)
        return step_into(l, whole, u32_constant(l, position), scalar);
    whole.type = scalar;
    return whole;
}

// One scalar of anything that flattens.
static Place flattened_place(Lowering *l, Place place, uint64_t component) {
    while (!type_is_numeric(place.type)) {
        const Type *type = place.type;
        if (type->kind == TYPE_ARRAY) {
            uint64_t each = type_component_count(type->element);
            place =
                index_place(l, place, u32_constant(l, (uint32_t)(component / each)), type->element);
            component %= each;
            continue;
        }
        const Variable *field = field_with_component(type->record, component);
        place = field != NULL ? field_place(l, place, field) : base_place(l, place);
        component -= field != NULL ? field->first_component : 0;
    }
    const Type *scalar = type_scalar(l->types, place.type->scalar);
    if (type_is_long_vector(place.type))
        return index_numeric(l, place, u32_constant(l, (uint32_t)component), scalar);
    return type_lane_count(place.type) == 1
               ? place
               : lanes_place(l, place, &(uint8_t){(uint8_t)component}, scalar);
}

static IrValue load_flat(Lowering *l, const Place *place) {
    uint32_t count = (uint32_t)type_component_count(place->type);
    TypedValue *items = NEW_ARRAY(l->arena, TypedValue, count);
    for (uint32_t i = 0; i < count; i++) {
        Place from = flattened_place(l, *place->base, place->first + i);
        items[i] = (TypedValue){load_place(l, &from), from.type};
    }
    return build_flattened(l, place->type, items, count);
}

static IrValue load_lanes(Lowering *l, const Place *place) {
    const Place *base = place->base;
    // A stage input is loaded whole, so that interpolation can be traced to it.
    if (type_lane_count(place->type) == 1 && is_shared(l, base) &&
        pointer_space(l, base->value) != IR_SPACE_INPUT) {
        Place component = component_place(l, *base, place->lanes[0]);
        return load_place(l, &component);
    }
    return select_components(l, load_place(l, base), base->type, place->lanes, place->type);
}

static IrValue load_part(Lowering *l, const Place *place) {
    if (!is_true_matrix(place->base->type))
        return IR_EMIT(l->b, IR_EXTRACT_LANE, value_type(l, place->type), 0,
                       load_place(l, place->base), place->value);
    return ir_load(l->b, ir_access(l->b, spill(l, place->base).value, place->value));
}

static IrValue load_start(Lowering *l, const Place *place) {
    const IrType *type = value_type(l, place->type);
    if (!type_is_unsized(place->base->type))
        return convert_value(l, load_place(l, place->base), place->base->type, place->type);
    if (type->count > UINT16_MAX)
        return lowering_error(l, place->type,
                              "this passes the limit of %d elements in an array value", UINT16_MAX);
    IrValue *elements = NEW_ARRAY(l->arena, IrValue, type->count);
    for (uint32_t i = 0; i < type->count; i++) {
        Place element = part_of_start(l, place, i);
        elements[i] = load_place(l, &element);
    }
    return ir_construct(l->b, type, elements, type->count);
}

IrValue load_place(Lowering *l, const Place *place) {
    switch ((PlaceKind)place->kind) {
    case PLACE_VALUE:
        return place->value;
    case PLACE_POINTER: {
        if (is_direct_block(l, place))
            return lowering_error(
                l, place->type,
                "a push constant or a shader record has no descriptor: as a '%s', it can "
                "only initialise a parameter or a local that never changes",
                type_name(l->types, place->type));
        const IrType *stored = ir_type_of(l->b, place->value)->element;
        IrValue value = IR_EMIT(l->b, IR_LOAD, stored, place->alignment, place->value);
        return stored->has_handles ? value : ir_repack(l->b, value, value_type(l, place->type));
    }
    case PLACE_LANES:
        return load_lanes(l, place);
    case PLACE_PART:
        return load_part(l, place);
    case PLACE_START:
        return load_start(l, place);
    case PLACE_FLAT:
        return load_flat(l, place);
    case PLACE_BITS:
        return get_bits(l, load_place(l, place->base), place->field);
    case PLACE_TEXEL:
        return load_texel(l, place);
    case PLACE_STAGE:
        return load_stage_place(l, place);
    default:
        return lowering_error(l, place->type, "an output stream cannot be copied");
    }
}

static IrValue replace_component(Lowering *l, IrValue whole, const Type *type, unsigned position,
                                 IrValue scalar) {
    if (!is_true_matrix(type))
        return ir_insert(l->b, whole, scalar, position);
    unsigned row = position / type->columns;
    IrValue changed =
        ir_insert(l->b, ir_extract(l->b, whole, row), scalar, position % type->columns);
    return ir_insert(l->b, whole, changed, row);
}

static void store_lanes(Lowering *l, const Place *place, IrValue value) {
    const Place *base = place->base;
    const Type *type = base->type;
    unsigned count = type_lane_count(place->type), total = type_lane_count(type);
    uint8_t sources[MAX_COMPONENTS];
    for (unsigned i = 0; i < MAX_COMPONENTS; i++)
        sources[i] = (uint8_t)i;
    for (unsigned i = 0; i < count; i++)
        sources[place->lanes[i]] = (uint8_t)(count == total ? i : total + i);
    if (count == total) {
        store_place(l, base, select_components(l, value, place->type, sources, type));
    } else if (base->kind == PLACE_STAGE && store_stage_lanes(l, place, value)) {
        return;
    } else if (is_shared(l, base)) {
        for (unsigned i = 0; i < count; i++) {
            Place component = component_place(l, *base, place->lanes[i]);
            store_place(l, &component, get_component(l, value, place->type, i));
        }
    } else if (count > 1 && !is_true_matrix(type)) {
        uint32_t lanes = 0;
        for (unsigned i = 0; i < total; i++)
            lanes |= (uint32_t)sources[i] << 8 * i;
        store_place(
            l, base,
            IR_EMIT(l->b, IR_SHUFFLE, value_type(l, type), lanes, load_place(l, base), value));
    } else {
        IrValue whole = load_place(l, base);
        for (unsigned i = 0; i < count; i++)
            whole = replace_component(l, whole, type, place->lanes[i],
                                      get_component(l, value, place->type, i));
        store_place(l, base, whole);
    }
}

static void store_part(Lowering *l, const Place *place, IrValue value) {
    const Place *base = place->base;
    if (!is_true_matrix(base->type)) {
        store_place(l, base,
                    IR_EMIT(l->b, IR_INSERT_LANE, value_type(l, base->type), 0, load_place(l, base),
                            value, place->value));
        return;
    }
    Place copy = spill(l, base);
    ir_store(l->b, ir_access(l->b, copy.value, place->value), value);
    store_place(l, base, load_place(l, &copy));
}

static void store_flat(Lowering *l, const Place *place, IrValue value) {
    for (uint64_t i = 0; i < type_component_count(place->type); i++) {
        Place from = flattened_place(l, value_place(place->type, value), i);
        Place to = flattened_place(l, *place->base, place->first + i);
        store_converted(l, &to, load_place(l, &from), from.type);
    }
}

IrValue mark_precise(Lowering *l, IrValue value, const Type *type, bool is_precise) {
    if (is_precise && !type_holds_objects(type))
        return IR_EMIT(l->b, IR_PRECISE, value_type(l, type), 0, value);
    if (type->kind != TYPE_STRUCT || !type->record->has_precise_fields ||
        type->record->component_count == 0)
        return value;
    for (uint32_t i = 0; i < type->record->fields.count; i++) {
        const Variable *field = type->record->fields.items[i];
        IrValue member = ir_extract(l->b, value, field->member);
        IrValue marked =
            mark_precise(l, member, member_type(l, field), field->modifiers & MODIFIER_PRECISE);
        if (marked != member)
            value = ir_insert(l->b, value, marked, field->member);
    }
    return value;
}

void store_place(Lowering *l, const Place *place, IrValue value) {
    value = mark_precise(l, value, place->type, place->is_precise);
    switch ((PlaceKind)place->kind) {
    case PLACE_POINTER: {
        const IrType *pointer = ir_type_of(l->b, place->value);
        if (pointer->space == IR_SPACE_HANDLE) // an `inout` resource, which cannot have changed
            return;
        value = ir_repack(l->b, value, pointer->element);
        IR_EMIT(l->b, IR_STORE, NULL, place->alignment, place->value, value);
        return;
    }
    case PLACE_LANES:
        store_lanes(l, place, value);
        return;
    case PLACE_PART:
        store_part(l, place, value);
        return;
    case PLACE_START:
        for (uint32_t i = 0; i < value_type(l, place->type)->count; i++) {
            Place part = part_of_start(l, place, i);
            store_place(l, &part, ir_extract(l->b, value, i));
        }
        return;
    case PLACE_FLAT:
        store_flat(l, place, value);
        return;
    case PLACE_BITS:
        store_place(l, place->base, set_bits(l, load_place(l, place->base), place->field, value));
        return;
    case PLACE_TEXEL:
        store_texel(l, place, value);
        return;
    case PLACE_STAGE:
        store_stage_place(l, place, value);
        return;
    case PLACE_VALUE: // a temporary, which nothing will read
        return;
    case PLACE_STREAM:
        lowering_error(l, l->types->void_type, "an output stream cannot be assigned to");
        return;
    }
}

void store_converted(Lowering *l, const Place *place, IrValue value, const Type *from) {
    store_place(l, place, convert_value(l, value, from, place->type));
}

IrValue place_pointer(Lowering *l, const Place *place) {
    if (place->kind == PLACE_POINTER)
        return place->value;
    if (place->kind == PLACE_TEXEL && type_lane_count(place->type) == 1)
        return texel_pointer(l, place);
    if (place->kind != PLACE_LANES || type_lane_count(place->type) != 1)
        return IR_NONE;
    if (place->base->kind != PLACE_POINTER)
        return place_pointer(l, place->base);
    return component_place(l, *place->base, place->lanes[0]).value;
}
