// Spells the types of values. A struct is declared when it is first named.
#include "wgsl/writer.h"

IrScalar wgsl_scalar(IrScalar scalar) {
    if (scalar == IR_MIN_F16)
        return IR_F32;
    if (scalar == IR_MIN_I16)
        return IR_I32;
    // A u16 only ever carries a half's bits to or from a word; the survey sees to that.
    return scalar == IR_MIN_U16 || scalar == IR_U16 ? IR_U32 : scalar;
}

const char *wgsl_lanes_type(Writer *writer, IrScalar scalar, uint32_t lanes) {
    static const char names[IR_SCALAR_COUNT][4][12] = {
        [IR_BOOL] = {"bool", "vec2<bool>", "vec3<bool>", "vec4<bool>"},
        [IR_I32] = {"i32", "vec2i", "vec3i", "vec4i"},
        [IR_U32] = {"u32", "vec2u", "vec3u", "vec4u"},
        [IR_F16] = {"f16", "vec2h", "vec3h", "vec4h"},
        [IR_F32] = {"f32", "vec2f", "vec3f", "vec4f"},
    };
    if (lanes > 4)
        wgsl_refuse(writer, "a vector of more than four components");
    const char *name = names[wgsl_scalar(scalar)][lanes - 1];
    if (!*name)
        wgsl_refuse(writer, ir_scalar_bits(scalar) == 64 ? "64-bit types" : "16-bit integers");
    if (scalar == IR_F16)
        wgsl_require(writer, FEATURE_F16);
    return name;
}

const char *wgsl_matrix_type(Writer *writer, IrScalar scalar, uint32_t columns, uint32_t rows) {
    return wgsl_format(writer, "mat%ux%u%s", columns, rows, scalar == IR_F16 ? "h" : "f");
}

const char *wgsl_member(Writer *writer, const IrType *structure, uint32_t index) {
    TypeNotes *names = &writer->types[structure->id];
    if (names->members)
        return names->members[index];
    Map scope = {0};
    names->members = NEW_ARRAY(writer->arena, const char *, structure->count);
    for (uint32_t i = 0; i < structure->count; i++) {
        Atom name = structure->members[i].name;
        names->members[i] = wgsl_name_in(writer, &scope,
                                         name ? atom_text(&writer->job->atoms, name)
                                              : wgsl_format(writer, "member%u", i));
    }
    return names->members[index];
}

const char *wgsl_array_of(Writer *writer, const char *element, const IrType *array) {
    if (array->count_constant)
        wgsl_refuse(writer,
                    "this array whose size is a specialisation constant; only the outermost "
                    "array of a workgroup variable may have one");
    return array->count ? wgsl_format(writer, "array<%s, %u>", element, array->count)
                        : wgsl_format(writer, "array<%s>", element);
}

static const char *declare_struct(Writer *writer, const IrType *type) {
    for (uint32_t i = 0; i < type->count; i++)
        wgsl_type(writer, type->members[i].type);
    const char *name = wgsl_name(writer, type->name, "Struct");
    wgsl_append(writer, &writer->structs, "struct %s {\n", name);
    for (uint32_t i = 0; i < type->count; i++)
        wgsl_append(writer, &writer->structs, "  %s: %s,\n", wgsl_member(writer, type, i),
                    wgsl_type(writer, type->members[i].type));
    text_puts(&writer->structs, type->count ? "}\n\n" : "  unused: u32,\n}\n\n");
    return name;
}

static const char *spell_type(Writer *writer, const IrType *type) {
    switch (type->kind) {
    case IR_TYPE_MATRIX: {
        const char *column = wgsl_type(writer, type->element);
        if (!ir_scalar_is_float(type->scalar))
            return wgsl_array_of(writer, column, type);
        return wgsl_matrix_type(writer, type->scalar, type->count, type->element->count);
    }
    case IR_TYPE_ARRAY:
        return wgsl_array_of(writer, wgsl_type(writer, type->element), type);
    case IR_TYPE_STRUCT:
        return declare_struct(writer, type);
    case IR_TYPE_POINTER:
        if (type->space != IR_SPACE_FUNCTION)
            wgsl_refuse(writer, type->space == IR_SPACE_PHYSICAL
                                    ? "buffer device addresses"
                                    : "a pointer to shared memory as a value");
        return wgsl_format(writer, "ptr<function, %s>", wgsl_type(writer, type->element));
    case IR_TYPE_RAY_QUERY:
        wgsl_refuse(writer, "ray queries");
    case IR_TYPE_RESOURCE:
        wgsl_refuse(writer, "a resource as a value");
    default:
        wgsl_refuse(writer, "inline SPIR-V types");
    }
}

const char *wgsl_type(Writer *writer, const IrType *type) {
    if (ir_is_lanes(type))
        return wgsl_lanes_type(writer, type->scalar, type->count);
    TypeNotes *names = &writer->types[type->id];
    if (!names->name) {
        job_descend(writer->job, writer->loc);
        names->name = spell_type(writer, type);
        job_ascend(writer->job);
    }
    return names->name;
}

const char *wgsl_part(Writer *writer, const char *whole, const IrType *type, uint32_t index) {
    static const char lanes[][2] = {"x", "y", "z", "w"};
    if (type->kind == IR_TYPE_SCALAR)
        return whole;
    if (type->kind == IR_TYPE_STRUCT)
        return wgsl_format(writer, "%s.%s", whole, wgsl_member(writer, type, index));
    if (type->kind == IR_TYPE_VECTOR && index < COUNT_OF(lanes))
        return wgsl_format(writer, "%s.%s", whole, lanes[index]);
    return wgsl_format(writer, "%s[%u]", whole, index);
}
