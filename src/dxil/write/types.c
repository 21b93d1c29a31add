// The LLVM types of values and of memory.
#include "dxil/write/writer.h"

// Memory holds a bool, or a ray query, as 32 bits.
static IrScalar memory_scalar(const IrType *type) {
    return !ir_is_numeric(type) || type->scalar == IR_BOOL ? IR_U32 : type->scalar;
}

Str dxil_unique_name(Writer *w, const char *prefix, Atom name) {
    Text text = {.arena = w->arena};
    text_puts(&text, prefix);
    text_append(&text, name ? atom_str(&w->job->atoms, name) : STR("anon"));
    Atom key = atom_intern(&w->job->atoms, text_finish(&text));
    uint32_t earlier = map_get(&w->struct_names, key);
    map_put(w->arena, &w->struct_names, key, earlier + 1);
    if (earlier > 0)
        text_format(&text, ".%u", earlier - 1);
    return text_finish(&text);
}

static const BcType *native_matrix(Writer *w, const IrType *type, bool has_vectors) {
    static const char names[IR_SCALAR_COUNT][11] = {
        "bool", "int16_t", "uint16_t", "int",      "uint",      "int64_t",   "uint64_t",
        "half", "float",   "double",   "min16int", "min16uint", "min16float"};
    const BcType *scalar = w->scalar_types[memory_scalar(type)];
    uint32_t columns = type->count, rows = type->element->count;
    if (!has_vectors)
        return bc_array_type(w->module, scalar, columns * rows);
    if (type->has_layout)
        return bc_array_type(w->module,
                             bc_vector_type(w->module, scalar, type->row_major ? columns : rows),
                             type->row_major ? rows : columns);
    const BcType *member =
        bc_array_type(w->module, bc_vector_type(w->module, scalar, rows), columns);
    return bc_struct_type(
        w->module,
        str_of(str_format(w->arena, "class.matrix.%s.%u.%u", names[type->scalar], columns, rows)),
        &member, 1);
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
        native = bc_struct_type(
            w->module,
            dxil_unique_name(w, type->has_layout ? "hostlayout.struct." : "struct.", type->name),
            members, type->count);
    } else if (type->kind == IR_TYPE_MATRIX) {
        native = native_matrix(w, type, has_vectors);
    } else if (type->kind == IR_TYPE_ARRAY || type->kind == IR_TYPE_VECTOR) {
        const BcType *element = dxil_native_type(w, type->element, has_vectors);
        native = (type->kind == IR_TYPE_VECTOR && has_vectors ? bc_vector_type : bc_array_type)(
            w->module, element, type->count);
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
