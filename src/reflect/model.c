// The model's constructors, which work out sizes, and the marking of what is used.
#include "reflect/model.h"

// Types and names are repeated at each use, so a few structs that each hold two of the last would
// otherwise make a tree of any size.
enum { MAX_TYPES = 1 << 19, MAX_NAME_BYTES = 1 << 26 };

static const UmberMember *const no_members[] = {NULL};
static const UmberBitField *const no_bit_fields[] = {NULL};

static void check_type_count(const Model *model, uint64_t count) {
    if (count > MAX_TYPES)
        job_fatal(model->job, 0, "the reflection passes the limit of %d types", MAX_TYPES);
}

const char *reflect_copy_name(Model *model, Str name) {
    model->name_bytes += name.length;
    if (model->name_bytes > MAX_NAME_BYTES)
        job_fatal(model->job, 0, "the reflection passes the limit of %d bytes of names",
                  MAX_NAME_BYTES);
    return name.length > 0 ? str_copy(&model->job->arena, name) : "";
}

TypeNode *reflect_new_type(Model *model, UmberTypeKind kind) {
    check_type_count(model, ++model->type_count);
    TypeNode *node = NEW(&model->job->arena, TypeNode);
    node->type = (UmberType){
        .kind = kind, .name = "", .members = no_members, .full_name = "", .dxil_name = ""};
    if (kind == UMBER_TYPE_POINTER)
        node->type.size = sizeof(uint64_t);
    return node;
}

TypeNode *reflect_lanes(Model *model, UmberScalarKind scalar, uint32_t bits, uint32_t columns) {
    TypeNode *node = reflect_new_type(model, columns == 1 ? UMBER_TYPE_SCALAR : UMBER_TYPE_VECTOR);
    node->type.scalar = scalar;
    node->type.bits = bits;
    node->type.rows = 1;
    node->type.columns = columns;
    node->type.is_vector = columns > 1;
    node->type.size = bits / 8 * columns;
    return node;
}

TypeNode *reflect_matrix(Model *model, const TypeNode *row, uint32_t rows, uint32_t stride,
                         bool is_row_major) {
    TypeNode *node = reflect_new_type(model, UMBER_TYPE_MATRIX);
    UmberType *type = &node->type;
    *type = row->type;
    type->kind = UMBER_TYPE_MATRIX;
    type->is_vector = false;
    type->rows = rows;
    type->stride = stride;
    type->is_row_major = is_row_major;
    uint32_t lines = is_row_major ? rows : type->columns;
    uint32_t line_size = type->bits / 8 * (is_row_major ? type->columns : rows);
    type->size = (lines - 1) * max_u32(stride, line_size) + line_size;
    return node;
}

TypeNode *reflect_array(Model *model, TypeNode *element, uint32_t count, uint32_t stride) {
    TypeNode *node = reflect_new_type(model, UMBER_TYPE_ARRAY);
    node->element = element;
    node->type.element = &element->type;
    node->type.count = count;
    node->type.stride = stride;
    if (count > 0)
        node->type.size = (count - 1) * max_u32(stride, element->type.size) + element->type.size;
    return node;
}

// Takes off what compilers put around a struct's name, as in "hostlayout.struct.Light.0".
static const char *source_name(Model *model, Str name) {
    static const char prefixes[][16] = {"type.",       "ConstantBuffer.", "PushConstant.",
                                        "hostlayout.", "struct.",         "class."};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        str_take_prefix(&name, prefixes[i]);
    const char *dot = strrchr(name.data, '.');
    if (dot && dot[1 + strspn(dot + 1, "0123456789")] == '\0')
        name.length = (size_t)(dot - name.data);
    return reflect_copy_name(model, name);
}

void reflect_count_members(Model *model, uint32_t count) {
    model->member_count += count;
    check_type_count(model, model->member_count);
}

TypeNode *reflect_struct(Model *model, const char *name, uint32_t member_count) {
    Arena *arena = &model->job->arena;
    TypeNode *node = reflect_new_type(model, UMBER_TYPE_STRUCT);
    reflect_count_members(model, member_count);
    node->member_count = member_count;
    node->members = NEW_ARRAY(arena, UmberMember, member_count);
    node->member_types = NEW_ARRAY(arena, TypeNode *, member_count);
    const UmberMember **list = NEW_ARRAY(arena, const UmberMember *, member_count + 1);
    for (uint32_t i = 0; i < member_count; i++)
        list[i] = &node->members[i];
    node->type.name = node->type.full_name = source_name(model, str_of(name));
    node->type.members = list;
    return node;
}

void reflect_set_member(TypeNode *parent, uint32_t index, const char *name, uint32_t offset,
                        TypeNode *type) {
    parent->members[index] = (UmberMember){name, &type->type, offset, false, name, no_bit_fields};
    parent->member_types[index] = type;
    uint32_t start = offset != UMBER_NONE ? offset : parent->type.size;
    parent->type.size = max_u32(parent->type.size, start + type->type.size);
}

TypeNode *reflect_use_part(TypeNode *node, uint64_t index) {
    if (node->element)
        return node->element;
    if (index >= node->member_count) {
        reflect_use_whole(node);
        return node;
    }
    node->members[index].is_used = true;
    return node->member_types[index];
}

void reflect_use_whole(TypeNode *node) {
    if (node->is_wholly_used)
        return;
    node->is_wholly_used = true;
    if (node->element)
        reflect_use_whole(node->element);
    for (uint32_t i = 0; i < node->member_count; i++)
        reflect_use_whole(reflect_use_part(node, i));
}

UmberResource *reflect_add_resource(Model *model, const char *name, UmberResourceKind kind) {
    UmberResource *resource = NEW(&model->job->arena, UmberResource);
    *resource = (UmberResource){.name = name,
                                .kind = kind,
                                .set = UMBER_NONE,
                                .binding = UMBER_NONE,
                                .count = 1,
                                .attachment_index = UMBER_NONE,
                                .variables = no_members};
    vec_push(&model->job->arena, &model->resources, resource);
    return resource;
}

UmberEntryPoint *reflect_add_entry_point(Model *model, const char *name, Stage stage) {
    UmberEntryPoint *entry = NEW(&model->job->arena, UmberEntryPoint);
    *entry = (UmberEntryPoint){.name = name,
                               .stage = stage < STAGE_COUNT ? stage_rows[stage].keyword : "other"};
    vec_push(&model->job->arena, &model->entry_points, entry);
    return entry;
}

const UmberVarying *const *reflect_finish_varyings(Model *model, Varyings *list) {
    vec_push(&model->job->arena, list, NULL);
    return list->items;
}

UmberReflection *reflect_finish(Model *model, const char *target) {
    Arena *arena = &model->job->arena;
    vec_push(arena, &model->entry_points, NULL);
    vec_push(arena, &model->resources, NULL);
    vec_push(arena, &model->constants, NULL);
    UmberReflection *reflection = NEW(arena, UmberReflection);
    *reflection = (UmberReflection){target, model->entry_points.items, model->resources.items,
                                    model->constants.items};
    return reflection;
}
