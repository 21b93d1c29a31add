// From HLSL's types to the IR's value types.
#include "hlsl/lower/types.h"
#include "hlsl/lower/inline_spirv.h"
#include "hlsl/lower/resources.h"
#include "hlsl/lower/values.h"

const Type *member_type(Lowering *l, const Variable *field) {
    return field->bit_width == 0 ? field->type : type_scalar(l->types, field->word_scalar);
}

Scalar scalar_from_ir(IrScalar scalar) {
    static const uint8_t scalars[IR_SCALAR_COUNT] = {
        [IR_BOOL] = SCALAR_BOOL,    [IR_I16] = SCALAR_INT16,   [IR_U16] = SCALAR_UINT16,
        [IR_I32] = SCALAR_INT,      [IR_U32] = SCALAR_UINT,    [IR_I64] = SCALAR_INT64,
        [IR_U64] = SCALAR_UINT64,   [IR_F16] = SCALAR_FLOAT16, [IR_F32] = SCALAR_FLOAT,
        [IR_F64] = SCALAR_DOUBLE,   [IR_MIN_I16] = SCALAR_INT, [IR_MIN_U16] = SCALAR_UINT,
        [IR_MIN_F16] = SCALAR_FLOAT};
    return (Scalar)scalars[scalar];
}

const Type *stored_type(Lowering *l, const Type *type) {
    if (type->kind == TYPE_ARRAY && !type->is_empty)
        return type_array(l->types, stored_type(l, type->element), type->count);
    if (!type_is_numeric(type) || type->scalar != SCALAR_BOOL)
        return type;
    return type_qualified(l->types, type_with_scalar(l->types, type, SCALAR_UINT),
                          type->qualifiers);
}

static const IrType *struct_type(Lowering *l, const Record *record) {
    IrType *type = ir_new_struct(l->module, record->name, false);
    IrMember *members = NEW_ARRAY(l->arena, IrMember, record->member_count);
    if (record->base != NULL)
        members[0] = (IrMember){value_type(l, record->base), record->base->record->name, 0, {0}};
    for (uint32_t i = 0; i < record->fields.count; i++) {
        const Variable *field = record->fields.items[i];
        note_requirements(l, field->attributes);
        if (field->bit_offset == 0)
            members[field->member] =
                (IrMember){.type = value_type(l, member_type(l, field)),
                           .name = field->name,
                           .decorations = lower_decorations(l, field->attributes)};
    }
    ir_complete_struct(type, members, record->member_count, 0);
    return type;
}

const IrType *hit_object_type(Lowering *l) {
    if (!l->target->code.reorders_threads)
        job_fatal(l->job, l->b->loc, "%s has no hit objects, and cannot reorder threads",
                  l->target->name);
    if (l->options->shader_model < 69)
        job_fatal(l->job, l->b->loc,
                  "hit objects and the reordering of threads need shader model 6.9");
    return ir_intern_type(l->module, (IrType){.kind = IR_TYPE_HIT_OBJECT});
}

static const IrType *object_type(Lowering *l, const Type *type) {
    if (type_is_resource(type))
        return resource_type(l, type);
    switch ((ObjectKind)type->object->kind) {
    case OBJECT_RAY_QUERY:
        return ir_intern_type(
            l->module,
            (IrType){.kind = IR_TYPE_RAY_QUERY,
                     .count = type->count,
                     .resource.flags = allows_micromaps(type) ? IR_RESOURCE_MICROMAPS : 0});
    case OBJECT_HIT:
        return hit_object_type(l);
    case OBJECT_INPUT_PATCH:
    case OBJECT_OUTPUT_PATCH:
        return ir_array_type(l->module, value_type(l, type->element), type->count);
    case OBJECT_BUFFER_POINTER:
        return storage_layout(l, type).type;
    case OBJECT_SPIRV_TYPE:
    case OBJECT_SPIRV_OPAQUE_TYPE:
    case OBJECT_SPIRV_DEFINED_TYPE:
        return lower_spirv_type(l, type);
    default: // a heap's element is its index; the rest have no value that anything could use
        return u32_type(l);
    }
}

static const IrType *make_value_type(Lowering *l, const Type *type) {
    IrScalar scalar = scalar_to_ir(type->scalar);
    switch ((TypeKind)type->kind) {
    case TYPE_SCALAR:
    case TYPE_VECTOR:
    case TYPE_MATRIX:
    case TYPE_ENUM:
        return is_true_matrix(type) ? ir_matrix_type(l->module, scalar, type->rows, type->columns)
                                    : ir_vector_type(l->module, scalar, type_lane_count(type));
    case TYPE_ARRAY:
        if (type->is_empty) // which no target has
            return struct_type(l, &(Record){0});
        return ir_array_type(l->module, value_type(l, type->element), type->count);
    case TYPE_STRUCT:
        return struct_type(l, type->record);
    case TYPE_OBJECT:
        return object_type(l, type);
    case TYPE_STRING:
        return u32_type(l);
    case TYPE_POISON:
    case TYPE_PARAMETER:
    case TYPE_PATTERN:
    case TYPE_EXPANSION:
    case TYPE_PACK:
        job_fatal(l->job, l->b->loc, "internal error: a type near here is unknown");
    default:
        return ir_void_type(l->module);
    }
}

const IrType *value_type(Lowering *l, const Type *type) {
    uint32_t id = type->canonical->id;
    if (id < l->value_types.count && l->value_types.items[id] != NULL)
        return l->value_types.items[id];
    const IrType *made = make_value_type(l, type->canonical);
    while (l->value_types.count <= id)
        vec_push(l->arena, &l->value_types, NULL);
    l->value_types.items[id] = made;
    return made;
}

IrValue zero_of(Lowering *l, const Type *type) {
    if (type_holds_objects(type))
        return build_filled(l, type,
                            (TypedValue){u32_constant(l, 0), type_scalar(l->types, SCALAR_UINT)});
    return ir_constant_zero(l->module, value_type(l, type));
}
