// Makes and interns types.
#include "ir/tables.h"

static const struct {
    uint8_t bits;
    bool is_float, is_signed;
} scalars[IR_SCALAR_COUNT] = {
    [IR_BOOL] = {1, false, false},    [IR_I16] = {16, false, true},
    [IR_U16] = {16, false, false},    [IR_I32] = {32, false, true},
    [IR_U32] = {32, false, false},    [IR_I64] = {64, false, true},
    [IR_U64] = {64, false, false},    [IR_F16] = {16, true, false},
    [IR_F32] = {32, true, false},     [IR_F64] = {64, true, false},
    [IR_MIN_I16] = {32, false, true}, [IR_MIN_U16] = {32, false, false},
    [IR_MIN_F16] = {32, true, false},
};

const uint8_t ir_space_properties[IR_SPACE_OPAQUE] = {
    [IR_SPACE_FUNCTION] = IR_SPACE_IS_OWN | IR_SPACE_IS_INTERNAL,
    [IR_SPACE_PRIVATE] = IR_SPACE_IS_OWN | IR_SPACE_IS_INTERNAL,
    [IR_SPACE_WORKGROUP] = IR_SPACE_IS_INTERNAL,
    [IR_SPACE_INPUT] = IR_SPACE_IS_STAGE_IO,
    [IR_SPACE_OUTPUT] = IR_SPACE_IS_STAGE_IO,
    [IR_SPACE_HANDLE] = IR_SPACE_IS_READ_VIEW,
    [IR_SPACE_UNIFORM] = IR_SPACE_IS_READ_VIEW,
    [IR_SPACE_STORAGE_READ] = IR_SPACE_IS_READ_VIEW,
    [IR_SPACE_TASK_PAYLOAD] = IR_SPACE_IS_PAYLOAD,
    [IR_SPACE_RAY_PAYLOAD] = IR_SPACE_IS_PAYLOAD,
    [IR_SPACE_INCOMING_RAY_PAYLOAD] = IR_SPACE_IS_PAYLOAD,
    [IR_SPACE_HIT_ATTRIBUTE] = IR_SPACE_IS_PAYLOAD,
    [IR_SPACE_CALLABLE_DATA] = IR_SPACE_IS_PAYLOAD,
    [IR_SPACE_INCOMING_CALLABLE_DATA] = IR_SPACE_IS_PAYLOAD,
};

unsigned ir_scalar_bits(IrScalar scalar) {
    return scalars[scalar].bits;
}

bool ir_scalar_is_float(IrScalar scalar) {
    return scalars[scalar].is_float;
}

bool ir_scalar_is_integer(IrScalar scalar) {
    return scalar != IR_BOOL && !scalars[scalar].is_float;
}

bool ir_scalar_is_signed(IrScalar scalar) {
    return scalars[scalar].is_signed;
}

static bool same_opaque(const IrOpaque *a, const IrOpaque *b) {
    if (!a || !b)
        return a == b;
    if (a->number != b->number || a->operand_count != b->operand_count)
        return false;
    for (uint32_t i = 0; i < a->operand_count; i++) {
        const IrOpaqueOperand *x = &a->operands[i], *y = &b->operands[i];
        if (x->kind != y->kind || x->word != y->word || x->type != y->type)
            return false;
    }
    return true;
}

static bool same_type(const IrType *a, const IrType *b) {
    return a->kind == b->kind && a->scalar == b->scalar && a->row_major == b->row_major &&
           a->element == b->element && a->count == b->count && a->stride == b->stride &&
           a->size == b->size && a->space == b->space && a->count_constant == b->count_constant &&
           memcmp(&a->resource, &b->resource, sizeof a->resource) == 0 &&
           same_opaque(a->opaque, b->opaque);
}

static uint32_t hash_type(const IrType *type) {
    uint32_t hash = hash_mix(type->kind * 16u + type->scalar, type->count);
    hash = hash_mix(hash, type->element ? type->element->id : 0);
    return hash_mix(hash, (uint64_t)type->stride << 16 ^ type->space ^ type->resource.flags << 5);
}

static IrType *add_type(IrModule *module, const IrType *description) {
    IrType *type = arena_copy(&module->job->arena, description, sizeof *description);
    type->id = module->types.count;
    vec_push(&module->job->arena, &module->types, type);
    return type;
}

const IrType *ir_intern_type(IrModule *module, IrType description) {
    if (description.kind == IR_TYPE_SCALAR)
        description.count = 1;
    if (description.kind == IR_TYPE_VECTOR && !description.element)
        description.element = ir_scalar_type(module, description.scalar);
    if (description.kind == IR_TYPE_VECTOR || description.kind == IR_TYPE_MATRIX)
        description.scalar = description.element->scalar;
    bool is_array = description.kind == IR_TYPE_ARRAY;
    description.has_layout =
        description.stride != 0 || (is_array && description.element->has_layout);
    description.has_handles =
        description.kind == IR_TYPE_RESOURCE || (is_array && description.element->has_handles);
    description.has_queries = description.kind == IR_TYPE_RAY_QUERY ||
                              description.kind == IR_TYPE_HIT_OBJECT ||
                              (is_array && description.element->has_queries);

    Index *index = &module->tables->types;
    uint32_t hash = hash_type(&description);
    IndexProbe probe = index_probe(index, hash);
    for (uint32_t item; (item = index_next(index, &probe)) != 0;)
        if (same_type(module->types.items[item - 1], &description))
            return module->types.items[item - 1];

    Arena *arena = &module->job->arena;
    if (description.opaque) {
        IrOpaque *copy = arena_copy(arena, description.opaque, sizeof *copy);
        if (copy->operand_count > 0)
            copy->operands = COPY_ARRAY(arena, copy->operands, copy->operand_count);
        description.opaque = copy;
    }
    const IrType *type = add_type(module, &description);
    index_add(arena, index, hash, type->id + 1);
    return type;
}

const IrType *ir_void_type(IrModule *module) {
    return module->tables->void_type;
}

const IrType *ir_scalar_type(IrModule *module, IrScalar scalar) {
    return ir_vector_type(module, scalar, 1);
}

const IrType *ir_vector_type(IrModule *module, IrScalar scalar, uint32_t lanes) {
    bool is_short = lanes >= 1 && lanes <= 4;
    const IrType **known = module->tables->short_vectors[scalar];
    if (is_short && known[lanes - 1])
        return known[lanes - 1];
    IrTypeKind kind = lanes == 1 ? IR_TYPE_SCALAR : IR_TYPE_VECTOR;
    const IrType *type =
        ir_intern_type(module, (IrType){.kind = kind, .scalar = scalar, .count = lanes});
    if (is_short)
        known[lanes - 1] = type;
    return type;
}

const IrType *ir_matrix_type(IrModule *module, IrScalar scalar, uint32_t columns, uint32_t rows) {
    const IrType *column = ir_vector_type(module, scalar, rows);
    return ir_intern_type(module,
                          (IrType){.kind = IR_TYPE_MATRIX, .element = column, .count = columns});
}

const IrType *ir_array_type(IrModule *module, const IrType *element, uint32_t count) {
    return ir_intern_type(module,
                          (IrType){.kind = IR_TYPE_ARRAY, .element = element, .count = count});
}

const IrType *ir_pointer_type(IrModule *module, IrSpace space, const IrType *pointee) {
    IrTables *tables = module->tables;
    const IrType **recent =
        &tables->recent_pointers[(pointee->id * 5 + space) % COUNT_OF(tables->recent_pointers)];
    if (!*recent || (*recent)->element != pointee || (*recent)->space != space)
        *recent = ir_intern_type(
            module, (IrType){.kind = IR_TYPE_POINTER, .space = space, .element = pointee});
    return *recent;
}

const IrType *ir_resource_type(IrModule *module, IrResource resource, const IrType *element) {
    return ir_intern_type(
        module, (IrType){.kind = IR_TYPE_RESOURCE, .resource = resource, .element = element});
}

IrType *ir_new_struct(IrModule *module, Atom name, bool has_layout) {
    return add_type(module,
                    &(IrType){.kind = IR_TYPE_STRUCT, .name = name, .has_layout = has_layout});
}

void ir_complete_struct(IrType *type, const IrMember *members, uint32_t count, uint32_t size) {
    type->members = members;
    type->count = count;
    type->size = size;
    for (uint32_t i = 0; i < count; i++) {
        type->has_handles |= members[i].type->has_handles;
        type->has_queries |= members[i].type->has_queries;
    }
}

const IrType *ir_status_type(IrModule *module, const IrType *value) {
    IrTables *tables = module->tables;
    for (uint32_t i = 0; i < tables->status_types.count; i++)
        if (tables->status_types.items[i]->members[1].type == value)
            return tables->status_types.items[i];

    Job *job = module->job;
    IrMember *members = NEW_ARRAY(&job->arena, IrMember, 2);
    members[0].type = ir_scalar_type(module, IR_U32);
    members[0].name = atom_intern(&job->atoms, STR("status"));
    members[1].type = value;
    members[1].name = atom_intern(&job->atoms, STR("value"));
    IrType *type = ir_new_struct(module, atom_intern(&job->atoms, STR("WithStatus")), false);
    ir_complete_struct(type, members, 2, 0);
    vec_push(&job->arena, &tables->status_types, type);
    return type;
}

const IrType *ir_with_scalar(IrModule *module, const IrType *type, IrScalar scalar) {
    if (type->kind == IR_TYPE_MATRIX)
        return ir_matrix_type(module, scalar, type->count, type->element->count);
    return ir_vector_type(module, scalar, type->count);
}

const IrType *ir_part_type(const IrType *type, uint32_t index) {
    if (type->kind == IR_TYPE_STRUCT)
        return type->members[index].type;
    return type->kind == IR_TYPE_SCALAR ? type : type->element;
}
