// Fills in the model from a DXIL container. Names and the members of buffers are in its STAT part,
// as LLVM types with annotations; a container that was stripped of that has bindings alone.
#include "dxil/container/annotation.h"
#include "interface/packing.h"
#include "reflect/model.h"

typedef struct Reader {
    Model model;
    const DxilProgram *program;
    DxilTuple annotations;
    Map annotation_of;       // from a struct type's id, to an index in `annotations`
    bool is_constant_buffer; // the type being read is in one
} Reader;

// A part of a buffer, and what it must be aligned to if that is a structured one.
typedef struct Part {
    TypeNode *node;
    uint32_t alignment;
} Part;

static const char *text_of(Reader *reader, Atom atom) {
    return reflect_copy_name(&reader->model, atom_str(&reader->model.job->atoms, atom));
}

// Minimum precision is stored in 32 bits.
static TypeNode *read_lanes(Reader *reader, uint32_t component, uint32_t lanes) {
    enum { PACKED_INT8 = 17, PACKED_UINT8 };
    if (component == PACKED_INT8 || component == PACKED_UINT8)
        component = DXIL_COMPONENT_U32;
    if (component >= DXIL_COMPONENT_COUNT)
        return reflect_new_type(&reader->model, UMBER_TYPE_OTHER);
    uint32_t bits = dxil_components[component].bits;
    char kind = dxil_components[component].kind;
    UmberScalarKind scalar = kind == 'f'   ? UMBER_SCALAR_FLOAT
                             : kind == 's' ? UMBER_SCALAR_INT
                                           : UMBER_SCALAR_UINT;
    bool is_minimum = bits == 16 && !reader->program->module->has_native_16_bit;
    TypeNode *node = reflect_lanes(&reader->model, scalar, is_minimum ? 32 : bits, lanes);
    node->type.is_bool = component == DXIL_COMPONENT_BOOL;
    node->type.is_minimum_precision = is_minimum;
    return node;
}

// From "ns::Pair<float, ns::Unit>" to "Pair".
static const char *short_name(Reader *reader, const char *name) {
    const char *start = name;
    uint32_t depth = 0;
    for (const char *at = name; *at; at++) {
        depth += (uint32_t)((*at == '<') - (*at == '>'));
        if (depth == 0 && *at == ':')
            start = at + 1;
    }
    size_t length = strcspn(start, "<");
    return start[length] == '\0' ? start : reflect_copy_name(&reader->model, (Str){start, length});
}

static const char *field_name(Reader *reader, DxilTuple field) {
    uint32_t index = dxil_find_tag(field, DXIL_FIELD_NAME);
    return index ? text_of(reader, dxil_string_at(field, index)) : "";
}

static uint32_t stride_of(const Reader *reader, uint32_t size, uint32_t alignment) {
    return packing_stride(reader->is_constant_buffer ? PACKING_CBUFFER : PACKING_STRUCTURED,
                          (Extent){size, alignment});
}

static Part read_numeric(Reader *reader, const BcType *type, DxilTuple field) {
    uint32_t component_index = dxil_find_tag(field, DXIL_FIELD_COMPONENT);
    uint32_t component = component_index ? dxil_number_at(field, component_index) : UINT32_MAX;
    uint32_t shape_index = dxil_find_tag(field, DXIL_FIELD_MATRIX);
    if (shape_index == 0) {
        TypeNode *node =
            read_lanes(reader, component, type->kind == BC_TYPE_VECTOR ? type->count : 1);
        node->type.is_vector = type->kind == BC_TYPE_VECTOR;
        return (Part){node, node->type.bits / 8};
    }
    DxilTuple shape = dxil_tuple_at(field, shape_index);
    const TypeNode *row = read_lanes(reader, component, dxil_number_at(shape, DXIL_MATRIX_COLUMNS));
    uint32_t rows = dxil_number_at(shape, DXIL_MATRIX_ROWS), bytes = row->type.bits / 8;
    bool is_row_major = dxil_number_at(shape, DXIL_MATRIX_ORDER) == DXIL_ROW_MAJOR;
    uint32_t stride = stride_of(reader, bytes * (is_row_major ? row->type.columns : rows), bytes);
    return (Part){reflect_matrix(&reader->model, row, rows, stride, is_row_major), bytes};
}

// The rows or columns that a matrix is stored as.
static uint32_t count_lines(DxilTuple field) {
    DxilTuple shape = dxil_tuple_at(field, dxil_find_tag(field, DXIL_FIELD_MATRIX));
    bool is_row_major = dxil_number_at(shape, DXIL_MATRIX_ORDER) == DXIL_ROW_MAJOR;
    return dxil_number_at(shape, is_row_major ? DXIL_MATRIX_ROWS : DXIL_MATRIX_COLUMNS);
}

static Part read_part(Reader *reader, const BcType *type, DxilTuple field);

// Empty if the type has none. Its first operand is a size, and each field's annotation follows.
static DxilTuple annotation_of(const Reader *reader, const BcType *type) {
    uint32_t index = map_get(&reader->annotation_of, type->id);
    DxilTuple annotation = index != 0 ? dxil_tuple_at(reader->annotations, index) : (DxilTuple){0};
    return annotation.count > type->count ? annotation : (DxilTuple){0};
}

static void read_bit_fields(Reader *reader, DxilTuple list, UmberMember *member) {
    enum { MAX_BITS = 64 };
    Arena *arena = &reader->model.job->arena;
    dxil_expect(list.module, list.count <= MAX_BITS, "a member has more bit-fields than bits");
    reflect_count_members(&reader->model, list.count);
    const UmberBitField **fields = NEW_ARRAY(arena, const UmberBitField *, list.count + 1);
    for (uint32_t i = 0, next_bit = 0; i < list.count; i++) {
        DxilTuple field = dxil_tuple_at(list, i);
        UmberBitField *made = NEW(arena, UmberBitField);
        *made = (UmberBitField){field_name(reader, field), next_bit,
                                dxil_tagged_number(field, DXIL_FIELD_BIT_COUNT)};
        next_bit += made->bit_count;
        fields[i] = made;
        if (member->name[0] == '\0')
            member->name = member->full_name = made->name;
    }
    member->bit_fields = fields;
}

static Part read_other(Reader *reader, const BcType *type) {
    TypeNode *node = reflect_new_type(&reader->model, UMBER_TYPE_OTHER);
    node->type.dxil_name = text_of(reader, type->name);
    return (Part){node, 1};
}

// One that holds nothing has no annotation.
static Part read_struct(Reader *reader, const BcType *type) {
    DxilTuple annotation = annotation_of(reader, type);
    if (annotation.count == 0 && type->size > 0)
        return read_other(reader, type);
    const char *name = text_of(reader, type->name);
    TypeNode *node = reflect_struct(&reader->model, name, annotation.count > 0 ? type->count : 0);
    node->type.name = short_name(reader, node->type.full_name);
    node->type.dxil_name = name;
    Extent members = {0, 1};
    for (uint32_t i = 0; i < node->member_count; i++) {
        DxilTuple field = dxil_tuple_at(annotation, i + 1);
        Part part = read_part(reader, type->members[i], field);
        Extent extent =
            packing_struct(PACKING_STRUCTURED, (Extent){part.node->type.size, part.alignment});
        uint32_t offset = packing_append(&members, extent),
                 bit_fields = dxil_find_tag(field, DXIL_FIELD_BIT_FIELDS);
        if (reader->is_constant_buffer)
            offset = dxil_tagged_number(field, DXIL_FIELD_OFFSET);
        reflect_set_member(node, i, field_name(reader, field), offset, part.node);
        node->members[i].name = short_name(reader, node->members[i].full_name);
        if (bit_fields)
            read_bit_fields(reader, dxil_tuple_at(field, bit_fields), &node->members[i]);
    }
    return (Part){node, members.alignment};
}

static Part read_part(Reader *reader, const BcType *type, DxilTuple field) {
    // A matrix is a struct, or an array of its rows or columns, or the only one of those.
    bool is_matrix = dxil_find_tag(field, DXIL_FIELD_MATRIX) != 0;
    bool is_array = type->kind == BC_TYPE_ARRAY &&
                    !(is_matrix && type->element->kind == BC_TYPE_VECTOR && count_lines(field) > 1);
    if (!is_array && (is_matrix || type->kind != BC_TYPE_STRUCT))
        return read_numeric(reader, type, field);
    job_descend(reader->model.job, 0);
    Part part = is_array ? read_part(reader, type->element, field)
                : dxil_find_tag(field, DXIL_FIELD_RESOURCE) ? read_other(reader, type)
                                                            : read_struct(reader, type);
    job_ascend(reader->model.job);
    if (is_array)
        part.node = reflect_array(&reader->model, part.node, type->count,
                                  stride_of(reader, part.node->type.size, part.alignment));
    return part;
}

// The struct that stands for one element of a resource, or null.
static const BcType *struct_of(const Reader *reader, const DxilResource *source,
                               UmberResource *resource) {
    enum { MAX_DIMENSIONS = 1024 }; // far more than HLSL allows
    const BcType *type = bc_info(reader->program->module, source->symbol)->type;
    for (uint32_t depth = 0; type->kind == BC_TYPE_POINTER || type->kind == BC_TYPE_ARRAY;
         type = type->element) {
        dxil_expect(reader->program->module, ++depth <= MAX_DIMENSIONS,
                    "a resource has too many dimensions");
        resource->array_rank += type->kind == BC_TYPE_ARRAY;
    }
    return type->kind == BC_TYPE_STRUCT && annotation_of(reader, type).count > 1 ? type : NULL;
}

// Returns whether the annotation marks any member as used.
static bool use_marked(const Reader *reader, const BcType *type, TypeNode *node) {
    bool has_marks = false;
    for (uint32_t i = 0; i < node->member_count; i++) {
        if (dxil_tagged_number(dxil_tuple_at(annotation_of(reader, type), i + 1),
                               DXIL_FIELD_IS_USED)) {
            reflect_use_whole(reflect_use_part(node, i));
            has_marks = true;
        }
    }
    return has_marks;
}

static void use_what_is_read(const Reader *reader, const DxilResource *source, TypeNode *node) {
    for (uint32_t i = 0; i < node->member_count; i++) {
        const UmberMember *member = &node->members[i];
        if (source->view.kind == DXIL_KIND_TBUFFER ||
            dxil_reads_constants(reader->program, source, member->offset, member->type->size))
            reflect_use_whole(reflect_use_part(node, i));
    }
}

static const UmberType *read_constants(Reader *reader, const DxilResource *source,
                                       const BcType *type, UmberResource *resource) {
    reader->is_constant_buffer = true;
    TypeNode *node = read_struct(reader, type).node;
    resource->variables = node->type.members;
    // ConstantBuffer<T> is a cbuffer with one member, which has the buffer's name.
    bool is_wrapper = node->member_count == 1 &&
                      strcmp(node->members[0].name, resource->name) == 0 &&
                      node->members[0].type->kind == UMBER_TYPE_STRUCT;
    if (is_wrapper) {
        node = reflect_use_part(node, 0);
        type = type->members[0];
    }
    // dxc marks nothing inside T, and no variable that is alone.
    if (!dxil_validator_from(reader->program, 15))
        use_what_is_read(reader, source, node);
    else if (!use_marked(reader, type, node) && (is_wrapper || node->member_count == 1))
        reflect_use_whole(node);
    return &node->type;
}

static const UmberType *read_contents(Reader *reader, const DxilResource *source,
                                      UmberResource *resource) {
    const DxilView *view = &source->view;
    const BcType *type = struct_of(reader, source, resource);
    if (dxil_is_typed(view->kind))
        return &read_lanes(reader, view->component, 1)->type;
    if (view->kind == DXIL_KIND_CBUFFER || view->kind == DXIL_KIND_TBUFFER)
        return type ? read_constants(reader, source, type, resource) : NULL;
    if (view->kind != DXIL_KIND_RAW_BUFFER && view->kind != DXIL_KIND_STRUCTURED_BUFFER)
        return NULL;
    TypeNode *element = view->kind == DXIL_KIND_RAW_BUFFER
                            ? read_lanes(reader, DXIL_COMPONENT_U32, 1)
                            : reflect_new_type(&reader->model, UMBER_TYPE_OTHER);
    reader->is_constant_buffer = false;
    if (view->kind == DXIL_KIND_STRUCTURED_BUFFER && type && type->count > 0)
        element = read_struct(reader, type).node->member_types[0];
    reflect_use_whole(element);
    uint32_t stride = view->kind == DXIL_KIND_RAW_BUFFER ? element->type.size : view->size;
    return &reflect_array(&reader->model, element, 0, stride)->type;
}

static void add_resource(Reader *reader, const DxilResource *source) {
    const DxilView *view = &source->view;
    if (view->kind == DXIL_KIND_NONE || view->kind >= DXIL_KIND_COUNT)
        job_fatal(reader->model.job, 0, "a resource has the unknown kind %d", view->kind);
    const DxilKindRow *kind = &dxil_kinds[view->kind];
    UmberResource *resource =
        reflect_add_resource(&reader->model, text_of(reader, source->name), kind->reflected_kind);
    resource->set = source->space;
    resource->binding = source->first;
    resource->register_class = dxil_register_letters[view->resource_class];
    resource->count = source->count != DXIL_UNBOUND ? source->count : 0;
    resource->is_writable = view->resource_class == DXIL_UAV;
    resource->is_used = true; // DXIL lists no other
    resource->dimension = kind->dimension;
    resource->is_arrayed = (kind->properties & DXIL_ARRAYED) != 0;
    resource->is_multisampled = dxil_is_multisampled(view->kind);
    resource->type = read_contents(reader, source, resource);
    resource->has_counter = (view->flags & DXIL_RESOURCE_COUNTER) != 0;
    resource->dxil_kind = view->kind;
    resource->dxil_component_type = view->component;
    resource->size = dxil_is_feedback(view->kind) ? 0 : view->size;
    resource->lane_count = view->lanes;
    resource->sample_count = view->samples;
    resource->is_comparison = (view->flags & DXIL_RESOURCE_COMPARISON) != 0;
}

static void add_varyings(Reader *reader, const DxilSignature *signature, Varyings *list) {
    Arena *arena = &reader->model.job->arena;
    for (uint32_t i = 0; i < signature->count; i++) {
        const DxilElement *element = &signature->items[i];
        const char *semantic = text_of(reader, element->name);
        TypeNode *type = read_lanes(reader, element->component, element->columns);
        if (element->rows > 1)
            type = reflect_array(&reader->model, type, element->rows, 0);
        bool is_packed = element->start_row != DXIL_UNBOUND;
        UmberVarying *varying = NEW(arena, UmberVarying);
        *varying = (UmberVarying){.name = semantic,
                                  .semantic = semantic,
                                  .semantic_index = element->rows > 0 ? element->indices[0] : 0,
                                  .builtin = element->semantic != 0 ? semantic : "",
                                  .location = element->start_row,
                                  .component = is_packed ? element->start_column : UMBER_NONE,
                                  .type = &type->type};
        vec_push(arena, list, varying);
    }
}

static void add_entry_point(Reader *reader, const DxilEntry *source) {
    UmberEntryPoint *entry =
        reflect_add_entry_point(&reader->model, text_of(reader, source->name), source->stage);
    memcpy(entry->thread_count, source->threads, sizeof entry->thread_count);
    Varyings inputs = {0}, outputs = {0};
    add_varyings(reader, &source->signatures[DXIL_INPUTS], &inputs);
    add_varyings(reader, &source->signatures[DXIL_OUTPUTS], &outputs);
    add_varyings(reader, &source->signatures[DXIL_PATCH],
                 source->stage == STAGE_DOMAIN ? &inputs : &outputs);
    entry->inputs = reflect_finish_varyings(&reader->model, &inputs);
    entry->outputs = reflect_finish_varyings(&reader->model, &outputs);
}

static void index_annotations(Reader *reader) {
    const BcModule *module = reader->program->module;
    DxilTuple lists = dxil_named_tuple(module, "dx.typeAnnotations");
    for (uint32_t i = 0; i < lists.count; i++)
        if (dxil_number_at(dxil_tuple_at(lists, i), 0) == DXIL_ANNOTATES_STRUCTS)
            reader->annotations = dxil_tuple_at(lists, i);
    for (uint32_t i = 1; i + 1 < reader->annotations.count; i += 2)
        map_put(&reader->model.job->arena, &reader->annotation_of,
                bc_info(module, dxil_value_at(reader->annotations, i))->type->id, i + 1);
}

UmberReflection *reflect_dxil(Job *job, DxilProgram *program) {
    if (!program)
        job_fatal(job, 0, "this container holds no shader to reflect");
    if (!dxil_validator_from(program, 15))
        dxil_find_uses(program);
    Reader reader = {.model = {.job = job}, .program = program};
    index_annotations(&reader);
    for (uint32_t i = 0; i < program->entries.count; i++)
        add_entry_point(&reader, &program->entries.items[i]);
    for (uint32_t i = 0; i < DXIL_CLASS_COUNT; i++)
        for (uint32_t j = 0; j < program->resources[dxil_class_order[i]].count; j++)
            add_resource(&reader, &program->resources[dxil_class_order[i]].items[j]);
    return reflect_finish(&reader.model, "dxil");
}
