// Interning, naming and measuring HLSL's types.
#include "hlsl/sema/ast.h"

#include <inttypes.h>

const ScalarRow scalar_rows[SCALAR_COUNT] = {
#define SCALAR(id, name, ir, rank, is_float, twin) {name, ir, rank, is_float, SCALAR_##twin},
#include "hlsl/sema/scalars.def"
#undef SCALAR
};

const ObjectKindRow object_kind_rows[] = {
#define OBJECT(id, arguments, is_resource) {arguments, is_resource},
#include "hlsl/sema/objects.def"
#undef OBJECT
};

unsigned scalar_bytes(Scalar scalar) {
    return scalar == SCALAR_BOOL ? 4 : ir_scalar_bits(scalar_to_ir(scalar)) / 8;
}

void types_init(Types *types, Job *job) {
    types->job = job;
    types->poison = type_intern(types, (Type){.kind = TYPE_POISON});
    types->void_type = type_intern(types, (Type){.kind = TYPE_VOID});
    types->string = type_intern(types, (Type){.kind = TYPE_STRING});
}

static uint32_t hash_type(const Type *type) {
    uint64_t shape = (uint64_t)type->kind << 48 | (uint64_t)type->scalar << 40 |
                     (uint64_t)type->rows << 32 | (uint64_t)type->columns << 16 | type->qualifiers;
    uint32_t hash = hash_mix((uint32_t)hash_absorb(0, shape), type->count);
    hash = hash_mix(hash, (uintptr_t)type->element ^ (uintptr_t)type->record);
    hash = hash_mix(hash, (uintptr_t)type->object ^ (uintptr_t)type->template);
    for (uint32_t i = 0; i < type->arguments.count; i++)
        hash = hash_mix(hash, type->arguments.items[i].value + type->arguments.items[i].type->id);
    return hash;
}

static bool has_same_fields(const Type *a, const Type *b) {
    if (a->kind != b->kind || a->scalar != b->scalar || a->rows != b->rows ||
        a->columns != b->columns || a->qualifiers != b->qualifiers || a->count != b->count ||
        a->is_empty != b->is_empty || a->element != b->element || a->record != b->record ||
        a->object != b->object || a->template != b->template ||
        a->arguments.count != b->arguments.count)
        return false;
    for (uint32_t i = 0; i < a->arguments.count; i++) {
        const TemplateArgument *x = &a->arguments.items[i], *y = &b->arguments.items[i];
        if (x->type != y->type || x->is_value != y->is_value || x->value != y->value)
            return false;
    }
    return true;
}

// A buffer's layout depends on its element's majorness, so there alone it makes another type.
static const Type *canonical_element(Types *types, const Type *type) {
    const Type *element = type->element;
    if (element == NULL)
        return NULL;
    if (type->kind != TYPE_OBJECT)
        return element->canonical;
    unsigned majorness = type_innermost(element)->qualifiers & QUALIFIER_MAJORNESS;
    return type_qualified(types, element->canonical, majorness);
}

const Type *type_intern(Types *types, Type description) {
    uint32_t hash = hash_type(&description);
    IndexProbe probe = index_probe(&types->index, hash);
    for (Ordinal item; (item = index_next(&types->index, &probe)) != 0;)
        if (has_same_fields(vec_nth(&types->all, item), &description))
            return vec_nth(&types->all, item);

    Arena *arena = &types->job->arena;
    Type *type = arena_copy(arena, &description, sizeof description);
    type->id = types->all.count;
    vec_push(arena, &types->all, type);
    index_add(arena, &types->index, hash, types->all.count);

    description.qualifiers = 0;
    description.element = canonical_element(types, type);
    type->canonical = has_same_fields(type, &description) ? type : type_intern(types, description);
    return type;
}

static const Type *intern_numeric(Types *types, TypeKind kind, Scalar scalar, unsigned rows,
                                  unsigned columns) {
    return type_intern(types, (Type){.kind = (uint8_t)kind,
                                     .scalar = (uint8_t)scalar,
                                     .rows = (uint8_t)rows,
                                     .columns = (uint16_t)columns});
}

const Type *type_numeric(Types *types, TypeKind kind, Scalar scalar, unsigned rows,
                         unsigned columns) {
    if (columns > MAX_SHORT_LANES)
        return intern_numeric(types, kind, scalar, rows, columns);
    unsigned shape = kind == TYPE_SCALAR ? 0
                     : kind == TYPE_VECTOR
                         ? columns
                         : MAX_SHORT_LANES + (rows - 1) * MAX_MATRIX_SIZE + columns;
    const Type **slot = &types->numeric[scalar][shape];
    if (*slot == NULL)
        *slot = intern_numeric(types, kind, scalar, rows, columns);
    return *slot;
}

const Type *type_scalar(Types *types, Scalar scalar) {
    return type_numeric(types, TYPE_SCALAR, scalar, 1, 1);
}

const Type *type_vector(Types *types, Scalar scalar, unsigned lanes) {
    return type_numeric(types, TYPE_VECTOR, scalar, 1, lanes);
}

const Type *type_lanes(Types *types, Scalar scalar, unsigned lanes) {
    return lanes == 1 ? type_scalar(types, scalar) : type_vector(types, scalar, lanes);
}

const Type *type_with_scalar(Types *types, const Type *type, Scalar scalar) {
    TypeKind kind = type->kind == TYPE_ENUM ? TYPE_SCALAR : (TypeKind)type->kind;
    return type_numeric(types, kind, scalar, type->rows, type->columns);
}

const Type *type_array(Types *types, const Type *element, uint32_t count) {
    return type_intern(types, (Type){.kind = TYPE_ARRAY, .element = element, .count = count});
}

static const Type *requalify(Types *types, const Type *type, unsigned added, unsigned removed) {
    Type description = *type;
    if (type->kind == TYPE_ARRAY) {
        description.element = requalify(types, type->element, added, removed);
    } else if (type_is_array_pattern(type)) {
        TemplateArgument *arguments = description.arguments.items =
            COPY_ARRAY(&types->job->arena, type->arguments.items, type->arguments.count);
        arguments[0].type = requalify(types, arguments[0].type, added, removed);
    } else if (type->kind != TYPE_POISON) {
        description.qualifiers = (uint16_t)((description.qualifiers & ~removed) | added);
    }
    return type_intern(types, description);
}

const Type *type_qualified(Types *types, const Type *type, unsigned qualifiers) {
    if (type_is_unknown(type))
        qualifiers &= QUALIFIER_CONST;
    if (type_qualifiers(type) & QUALIFIER_REFERENCE) // which cannot itself be const
        qualifiers &= ~(unsigned)QUALIFIER_CONST;
    if (qualifiers == 0)
        return type;
    return requalify(types, type, qualifiers,
                     qualifiers & QUALIFIER_MAJORNESS ? QUALIFIER_ORDER : 0);
}

const Type *type_without(Types *types, const Type *type, unsigned qualifiers) {
    return type_qualifiers(type) & qualifiers ? requalify(types, type, 0, qualifiers) : type;
}

unsigned type_qualifiers(const Type *type) {
    while (type_is_array_pattern(type))
        type = type->arguments.items[0].type;
    return type_innermost(type)->qualifiers;
}

const Type *type_identity(Types *types, const Type *type) {
    return type_qualified(types, type->canonical, type_qualifiers(type) & QUALIFIER_IDENTITY);
}

bool types_are_identical(const Type *a, const Type *b) {
    return type_same(a, b) && !((type_qualifiers(a) ^ type_qualifiers(b)) & QUALIFIER_IDENTITY);
}

const Type *type_innermost(const Type *type) {
    while (type->kind == TYPE_ARRAY)
        type = type->element;
    return type;
}

uint64_t type_component_count(const Type *type) {
    uint64_t count = 1;
    for (; type->kind == TYPE_ARRAY && count <= UINT32_MAX; type = type->element)
        count *= type->count;
    if (count > UINT32_MAX)
        return UINT32_MAX;
    if (type->kind == TYPE_STRUCT)
        return count * type->record->component_count;
    return type_is_numeric(type) ? count * type_lane_count(type) : count;
}

uint64_t type_stored_count(const Type *type) {
    uint64_t count = type_component_count(type);
    if (count == 0 || !type_holds_bit_fields(type))
        return count;
    const Record *record = type_innermost(type)->record;
    return count / record->component_count * record->stored_count;
}

bool type_holds_bit_fields(const Type *type) {
    type = type_innermost(type);
    return type->kind == TYPE_STRUCT && type->record->holds_bit_fields;
}

bool casts_by_words(const Type *from, const Type *to) {
    if (type_is_numeric(from) && type_lane_count(from) == 1)
        return type_holds_bit_fields(to);
    return (type_holds_bit_fields(from) || type_holds_bit_fields(to)) &&
           !type_holds_objects(from) && !type_holds_objects(to) &&
           type_stored_count(from) >= type_stored_count(to);
}

Scalar bit_field_scalar(const Type *type) {
    bool is_unsigned =
        type->scalar == SCALAR_BOOL || (type->kind == TYPE_ENUM && type->record->has_no_sign);
    return is_unsigned ? SCALAR_UINT : (Scalar)type->scalar;
}

bool type_holds_objects(const Type *type) {
    type = type_innermost(type);
    return type->kind == TYPE_STRUCT ? type->record->holds_objects : type->kind == TYPE_OBJECT;
}

bool type_holds_resources(const Type *type) {
    type = type_innermost(type);
    return type->kind == TYPE_STRUCT ? type->record->holds_resources : type_is_resource(type);
}

bool type_holds_arrays(const Type *type) {
    if (type->kind == TYPE_STRUCT)
        return type->record->holds_arrays;
    return type->kind == TYPE_ARRAY || type_is_patch(type) || type_is_long_vector(type);
}

bool type_holds_long_vectors(const Type *type) {
    type = type_innermost(type);
    return type->kind == TYPE_STRUCT ? type->record->holds_long_vectors : type_is_long_vector(type);
}

bool type_holds_hit_objects(const Type *type) {
    type = type_innermost(type);
    return type->kind == TYPE_STRUCT ? type->record->holds_hit_objects
                                     : type_is_object(type, OBJECT_HIT);
}

const char *type_private_part(const Type *type) {
    return type_holds_hit_objects(type)    ? "a hit object"
           : type_holds_long_vectors(type) ? "a vector of more than four components"
                                           : NULL;
}

// The arguments of vk::SpirvType, after its opcode.
enum { SPIRV_TYPE_SIZE = 1, SPIRV_TYPE_ALIGNMENT = 2 };

uint32_t type_alignment(const Type *type) {
    type = type_innermost(type);
    if (type->kind == TYPE_STRUCT)
        return type->record->extent.alignment;
    if (type_is_object(type, OBJECT_BUFFER_POINTER))
        return 8;
    if (type_is_object(type, OBJECT_SPIRV_TYPE))
        return max_u32((uint32_t)type->arguments.items[SPIRV_TYPE_ALIGNMENT].value, 1);
    return type_is_numeric(type) ? scalar_bytes(type->scalar) : 1;
}

uint32_t type_size(const Type *type) {
    if (type->kind == TYPE_ARRAY)
        return type->count * type_size(type->element);
    if (type->kind == TYPE_STRUCT)
        return type->record->extent.size;
    if (type_is_object(type, OBJECT_BUFFER_POINTER))
        return 8;
    if (type_is_object(type, OBJECT_SPIRV_TYPE))
        return (uint32_t)type->arguments.items[SPIRV_TYPE_SIZE].value;
    return type_is_numeric(type) ? type_lane_count(type) * scalar_bytes(type->scalar) : 0;
}

unsigned texture_axes(const Object *texture) {
    switch (texture->dimension) {
    case IR_DIMENSION_1D:
    case IR_DIMENSION_BUFFER:
        return 1;
    case IR_DIMENSION_2D:
    case IR_DIMENSION_SUBPASS:
        return 2;
    default:
        return 3;
    }
}

// Names of deeply nested templates are cut short.
enum { MAX_NAME_LENGTH = 200 };

static void print_type(Types *types, Text *text, const Type *type);

static void print_argument(Types *types, Text *text, TemplateArgument argument) {
    unsigned qualifiers = type_qualifiers(argument.type);
    if (argument.is_value && argument.type->scalar == SCALAR_BOOL) {
        text_puts(text, argument.value != 0 ? "true" : "false");
    } else if (argument.is_value) {
        text_format(text, "%" PRId64, (int64_t)argument.value);
    } else {
        text_puts(text, qualifiers & QUALIFIER_CONST ? "const " : "");
        print_type(types, text, argument.type);
        text_puts(text, qualifiers & QUALIFIER_REFERENCE ? " &" : "");
    }
}

static void print_arguments(Types *types, Text *text, TemplateArguments arguments) {
    for (uint32_t i = 0; i < arguments.count; i++) {
        text_puts(text, i == 0 ? "<" : ", ");
        print_argument(types, text, arguments.items[i]);
    }
    if (arguments.count > 0)
        text_putc(text, '>');
}

static void print_object(Types *types, Text *text, const Type *type) {
    text_puts(text, type->object->name);
    if (type->element == NULL) {
        print_arguments(types, text, type->arguments);
        return;
    }
    text_putc(text, '<');
    print_type(types, text, type->element);
    if (type->count != 0)
        text_format(text, ", %u", type->count);
    text_putc(text, '>');
}

static void print_type(Types *types, Text *text, const Type *type) {
    if (text->length > MAX_NAME_LENGTH) {
        text_puts(text, "...");
        return;
    }
    switch ((TypeKind)type->kind) {
    case TYPE_POISON:
    case TYPE_PARAMETER:
    case TYPE_PATTERN:
    case TYPE_EXPANSION:
        text_putc(text, '?');
        break;
    case TYPE_PACK:
        text_puts(text, type->arguments.count == 0 ? "<>" : "");
        print_arguments(types, text, type->arguments);
        break;
    case TYPE_VOID:
        text_puts(text, "void");
        break;
    case TYPE_STRING:
        text_puts(text, "string");
        break;
    case TYPE_SCALAR:
        text_puts(text, scalar_name(type->scalar));
        break;
    case TYPE_VECTOR:
        text_format(text, type_is_long_vector(type) ? "vector<%s, %u>" : "%s%u",
                    scalar_name(type->scalar), type->columns);
        break;
    case TYPE_MATRIX:
        text_format(text, "%s%ux%u", scalar_name(type->scalar), type->rows, type->columns);
        break;
    case TYPE_ARRAY:
        print_type(types, text, type_innermost(type));
        for (; type->kind == TYPE_ARRAY; type = type->element)
            text_format(text, type_is_unsized(type) ? "[]" : "[%u]", type->count);
        break;
    case TYPE_ENUM:
    case TYPE_STRUCT:
        text_puts(text, type->record->name ? atom_text(&types->job->atoms, type->record->name)
                                           : "(unnamed)");
        print_arguments(types, text, type->record->arguments);
        break;
    case TYPE_TEMPLATE:
        text_puts(text, "a template");
        break;
    case TYPE_OBJECT:
        print_object(types, text, type);
        break;
    }
}

const char *type_name(Types *types, const Type *type) {
    Text text = {.arena = &types->job->arena};
    print_type(types, &text, type);
    return text_finish(&text).data;
}

const char *instance_name(Types *types, Atom name, TemplateArguments arguments) {
    Text text = {.arena = &types->job->arena};
    text_puts(&text, atom_text(&types->job->atoms, name));
    print_arguments(types, &text, arguments);
    return text_finish(&text).data;
}
