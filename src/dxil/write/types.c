// The LLVM types of values and of memory.
#include "dxil/write/writer.h"

// Memory holds a bool, or a ray query, as 32 bits.
static IrScalar memory_scalar(const IrType *type) {
    return !ir_is_numeric(type) || type->scalar == IR_BOOL ? IR_U32 : type->scalar;
}

Atom dxil_prefixed_name(Writer *w, const char *first, const char *second, Atom name) {
    Text text = {.arena = &w->job->scratch};
    ArenaMark mark = arena_mark(text.arena);
    text_puts(&text, first);
    text_puts(&text, second);
    text_append(&text, name ? atom_str(&w->job->atoms, name) : STR("anon"));
    Atom whole = atom_intern(&w->job->atoms, text_finish(&text));
    arena_rewind(text.arena, mark);
    return whole;
}

static Atom numbered(Writer *w, Atom name, uint32_t earlier) {
    if (earlier == 0)
        return name;
    return atom_intern(
        &w->job->atoms,
        str_of(str_format(w->arena, "%s.%u", atom_text(&w->job->atoms, name), earlier - 1)));
}

Atom dxil_unique_name(Writer *w, const char *prefix, Atom name) {
    Atom key = dxil_prefixed_name(w, prefix, "", name);
    uint32_t earlier = map_get(&w->symbol_names, key);
    map_put(w->arena, &w->symbol_names, key, earlier + 1);
    return numbered(w, key, earlier);
}

// The structs that have asked for one name.
typedef struct Namesakes {
    const BcType *first;
    uint32_t uses; // of the first, as StructUse bits
    uint32_t count;
} Namesakes;

const BcType *dxil_named_struct(Writer *w, Atom name, const BcType *const *members, uint32_t count,
                                StructUse use) {
    Namesakes *known = pointer_map_get(&w->struct_names, name);
    if (known && !(known->uses & use) && known->first->count == count &&
        (count == 0 || memcmp(known->first->members, members, count * sizeof(BcType *)) == 0)) {
        known->uses |= use;
        return known->first;
    }
    const BcType *made =
        bc_intern_type(w->module, (BcType){.kind = BC_TYPE_STRUCT,
                                           .name = numbered(w, name, known ? known->count++ : 0),
                                           .members = members,
                                           .count = count});
    if (!known)
        pointer_map_put(w->arena, &w->struct_names, name,
                        arena_copy(w->arena, &(Namesakes){made, use, 1}, sizeof(Namesakes)));
    return made;
}

const BcType *dxil_matrix_type(Writer *w, IrScalar scalar, uint32_t rows, uint32_t columns) {
    static const char names[IR_SCALAR_COUNT][11] = {
        "bool", "int16_t", "uint16_t", "int",      "uint",      "int64_t",   "uint64_t",
        "half", "float",   "double",   "min16int", "min16uint", "min16float"};
    const BcType *row =
        bc_vector_type(w->module, w->scalar_types[scalar == IR_BOOL ? IR_U32 : scalar], columns);
    const BcType *member = bc_array_type(w->module, row, rows);
    return bc_struct_type(
        w->module,
        str_of(str_format(w->arena, "class.matrix.%s.%u.%u", names[scalar], rows, columns)),
        &member, 1);
}

// An IR column is an HLSL row.
static const BcType *native_matrix(Writer *w, const IrType *type, bool has_vectors) {
    if (has_vectors)
        return dxil_matrix_type(w, type->scalar, type->count, type->element->count);
    return bc_array_type(w->module, w->scalar_types[memory_scalar(type)],
                         type->count * type->element->count);
}

const BcType *dxil_native_type(Writer *w, const IrType *type, bool has_vectors) {
    uint64_t key = (uint64_t)type->id << 1 | has_vectors;
    uint32_t known = map_get_number(&w->native_types, key);
    if (known != MAP_ABSENT)
        return w->module->types.items[known];
    const BcType *native;
    job_descend(w->job, w->loc);
    if (type->kind == IR_TYPE_STRUCT) {
        const BcType **members = NEW_ARRAY(w->arena, const BcType *, type->count);
        for (uint32_t i = 0; i < type->count; i++)
            members[i] = dxil_native_type(w, type->members[i].type, has_vectors);
        native = dxil_named_struct(w, dxil_prefixed_name(w, "struct.", "", type->name), members,
                                   type->count, DXIL_FOR_CODE);
    } else if (type->kind == IR_TYPE_MATRIX) {
        native = native_matrix(w, type, has_vectors);
    } else if (type->kind == IR_TYPE_HIT_OBJECT) {
        native = dxil_letter_type(w->module, 'O', NULL);
    } else if (type->kind == IR_TYPE_ARRAY || type->kind == IR_TYPE_VECTOR) {
        bool is_vector = type->kind == IR_TYPE_VECTOR && (has_vectors || ir_is_long_vector(type));
        const BcType *element = dxil_native_type(w, type->element, has_vectors);
        native = (is_vector ? bc_vector_type : bc_array_type)(w->module, element, type->count);
    } else {
        native = w->scalar_types[memory_scalar(type)];
    }
    job_ascend(w->job);
    map_put_number(w->arena, &w->native_types, key, native->id);
    return native;
}

const BcType *dxil_value_type(Writer *w, const IrType *type) {
    switch (type->kind) {
    case IR_TYPE_VOID:
        return w->void_type;
    case IR_TYPE_SCALAR:
        return w->scalar_types[type->scalar];
    case IR_TYPE_VECTOR:
        return bc_vector_type(w->module, w->scalar_types[type->scalar], type->count);
    case IR_TYPE_POINTER:
        return bc_pointer_type(w->module, dxil_native_type(w, type->element, true),
                               BC_SPACE_DEFAULT);
    default:
        return dxil_native_type(w, type, true);
    }
}

const BcType *dxil_memory_type(Writer *w, const IrType *type) {
    return dxil_native_type(w, type, w->program->stage == STAGE_LIBRARY);
}
