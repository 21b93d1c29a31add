// Initialiser lists and casts of aggregates, which match components in order whatever their
// nesting. A part that already has the type wanted is passed whole.
#include "hlsl/lower/values.h"

// An instruction has room for this many operands.
enum { MAX_PARTS = UINT16_MAX };

// What is left to take, with the next item last.
typedef struct Supply {
    VEC(TypedValue) items;
    const TypedValue *filler; // if set, every component is this
    bool is_by_words;         // bit-fields that share a word are one component
} Supply;

static IrValue take_value(Lowering *l, Supply *supply, const Type *type);

static bool is_array_like(const Type *type) {
    return type->kind == TYPE_ARRAY || type_is_patch(type);
}

static void push_item(Lowering *l, Supply *supply, IrValue value, const Type *type) {
    if (type_component_count(type) > 0)
        vec_push(l->arena, &supply->items, (TypedValue){value, type});
}

// Replaces the next item by its parts.
static void split_next(Lowering *l, Supply *supply) {
    TypedValue item = vec_pop(&supply->items);
    const Type *type = item.type;
    if (type->kind == TYPE_STRUCT) {
        const Record *record = type->record;
        for (uint32_t i = record->fields.count; i-- > 0;) {
            const Variable *field = record->fields.items[i];
            if (!supply->is_by_words)
                push_item(l, supply, get_field(l, item.value, field), field->type);
            else if (field->bit_offset == 0)
                push_item(l, supply, ir_extract(l->b, item.value, field->member),
                          member_type(l, field));
        }
        if (record->base != NULL)
            push_item(l, supply, ir_extract(l->b, item.value, 0), record->base);
        return;
    }
    const Type *part = type->element;
    uint32_t count = type->count;
    if (type_is_numeric(type)) {
        part = type_lanes(l->types, type->scalar, is_true_matrix(type) ? type->columns : 1);
        count = type_lane_count(type) / part->columns;
    }
    while (count-- > 0)
        push_item(l, supply, ir_extract(l->b, item.value, count), part);
}

static IrValue take_vector(Lowering *l, Supply *supply, const Type *type) {
    IrValue parts[MAX_VECTOR_LANES];
    uint32_t count = 0;
    for (unsigned left = type_lane_count(type); left > 0;) {
        const Type *next = vec_last(&supply->items).type;
        if (!type_is_numeric(next) || is_true_matrix(next) || type_lane_count(next) > left) {
            split_next(l, supply);
            continue;
        }
        parts[count++] =
            ir_convert(l->b, vec_pop(&supply->items).value, scalar_to_ir(type->scalar));
        left -= type_lane_count(next);
    }
    return count == 1 ? parts[0] : ir_construct(l->b, value_type(l, type), parts, count);
}

static IrValue take_struct(Lowering *l, Supply *supply, const Type *type) {
    const Record *record = type->record;
    IrValue *members = NEW_ARRAY(l->arena, IrValue, record->member_count);
    if (record->base != NULL)
        members[0] = take_value(l, supply, record->base);
    for (uint32_t i = 0; i < record->fields.count; i++) {
        const Variable *field = record->fields.items[i];
        if (!supply->is_by_words)
            set_field(l, members, field, take_value(l, supply, field->type));
        else if (field->bit_offset == 0)
            members[field->member] = take_value(l, supply, member_type(l, field));
    }
    return ir_construct(l->b, value_type(l, type), members, record->member_count);
}

static IrValue take_elements(Lowering *l, Supply *supply, const Type *type, const Type *element,
                             uint32_t count) {
    IrValue *parts = NEW_ARRAY(l->arena, IrValue, count);
    bool is_constant = true;
    for (uint32_t i = 0; i < count; i++) {
        parts[i] = i > 0 && supply->filler != NULL ? parts[0] : take_value(l, supply, element);
        is_constant &= ir_is_constant(parts[i]);
    }
    if (count <= MAX_PARTS)
        return ir_construct(l->b, value_type(l, type), parts, count);
    if (is_constant)
        return ir_constant_composite(l->module, value_type(l, type), parts);
    return lowering_error(l, type, "this passes the limit of %d elements in an array value",
                          MAX_PARTS);
}

static uint64_t count_components(const Supply *supply, const Type *type) {
    return supply->is_by_words ? type_stored_count(type) : type_component_count(type);
}

static IrValue take_value(Lowering *l, Supply *supply, const Type *type) {
    uint64_t wanted = count_components(supply, type);
    if (wanted == 0 || (supply->filler != NULL && type_is_object(type, OBJECT_HIT)))
        return ir_constant_zero(l->module, value_type(l, type));
    if (supply->filler != NULL &&
        (type_is_numeric(type) || type_is_object(type, OBJECT_BUFFER_POINTER)))
        return convert_value(l, supply->filler->value, supply->filler->type, type);
    while (supply->filler == NULL) {
        const Type *next = vec_last(&supply->items).type;
        if (type_same(next, type) || (next->kind == TYPE_OBJECT && type->kind == TYPE_OBJECT))
            return convert_value(l, vec_pop(&supply->items).value, next, type);
        if ((next->kind != TYPE_ARRAY && next->kind != TYPE_STRUCT) ||
            count_components(supply, next) < wanted)
            break;
        split_next(l, supply);
    }
    if (type->kind == TYPE_STRUCT)
        return take_struct(l, supply, type);
    if (is_array_like(type))
        return take_elements(l, supply, type, type->element, type->count);
    if (is_true_matrix(type))
        return take_elements(l, supply, type, type_vector(l->types, type->scalar, type->columns),
                             type->rows);
    return type_is_numeric(type) ? take_vector(l, supply, type)
                                 : ir_undefined(l->module, value_type(l, type));
}

// Whether each item is just one lane of a short vector, as in most constructors.
static bool are_lanes_of(const Type *type, const TypedValue *items, uint32_t count) {
    bool holds = type->kind == TYPE_VECTOR && count == type->columns && count > 1 &&
                 !type_is_long_vector(type);
    for (uint32_t i = 0; holds && i < count; i++)
        holds = items[i].type->kind == TYPE_SCALAR && items[i].type->scalar == type->scalar;
    return holds;
}

IrValue build_flattened(Lowering *l, const Type *type, const TypedValue *items, uint32_t count) {
    if (are_lanes_of(type, items, count)) {
        IrValue lanes[MAX_SHORT_LANES];
        for (uint32_t i = 0; i < count; i++)
            lanes[i] = items[i].value;
        return ir_construct(l->b, value_type(l, type), lanes, count);
    }
    TypedValue few[2 * MAX_SHORT_LANES];
    Supply supply = {.items = {few, 0, COUNT_OF(few)}};
    while (count-- > 0)
        push_item(l, &supply, items[count].value, items[count].type);
    return take_value(l, &supply, type);
}

IrValue build_cast(Lowering *l, const Type *type, TypedValue item) {
    Supply supply = {.is_by_words = casts_by_words(item.type, type)};
    push_item(l, &supply, item.value, item.type);
    return take_value(l, &supply, type);
}

IrValue build_filled(Lowering *l, const Type *type, TypedValue scalar) {
    uint64_t bits;
    if (ir_scalar_constant(l->module, scalar.value, &bits) && bits == 0 &&
        !type_holds_objects(type))
        return zero_of(l, type);
    return take_value(l, &(Supply){.filler = &scalar, .is_by_words = true}, type);
}
