// Spells the types of values. A struct is declared when it is first named.
#include "text/wgsl/types.h"

IrScalar wgsl_scalar(IrScalar scalar) {
    if (scalar == IR_MIN_F16)
        return IR_F32;
    if (scalar == IR_MIN_I16)
        return IR_I32;
    // A u16 only ever carries a half's bits to or from a word; usage.c sees to that.
    return scalar == IR_MIN_U16 || scalar == IR_U16 ? IR_U32 : scalar;
}

bool wgsl_lacks(IrScalar scalar) {
    return scalar == IR_I16 || scalar == IR_U16 || ir_scalar_bits(scalar) == 64;
}

void wgsl_check_scalar(Printer *printer, IrScalar scalar) {
    if (wgsl_lacks(scalar))
        print_refuse(printer, ir_scalar_bits(scalar) == 64 ? "64-bit types" : "16-bit integers");
}

const char *wgsl_lanes_type(Printer *printer, IrScalar scalar, uint32_t lanes) {
    static const char names[IR_SCALAR_COUNT][4][12] = {
        [IR_BOOL] = {"bool", "vec2<bool>", "vec3<bool>", "vec4<bool>"},
        [IR_I32] = {"i32", "vec2i", "vec3i", "vec4i"},
        [IR_U32] = {"u32", "vec2u", "vec3u", "vec4u"},
        [IR_F16] = {"f16", "vec2h", "vec3h", "vec4h"},
        [IR_F32] = {"f32", "vec2f", "vec3f", "vec4f"},
    };
    if (lanes > 4)
        print_refuse(printer, "a vector of more than four components");
    wgsl_check_scalar(printer, wgsl_scalar(scalar));
    if (scalar == IR_F16)
        wgsl_require(printer, FEATURE_F16);
    return names[wgsl_scalar(scalar)][lanes - 1];
}

const char *wgsl_matrix_type(Printer *printer, IrScalar scalar, uint32_t columns, uint32_t rows) {
    return print_format(printer, "mat%ux%u%s", columns, rows, scalar == IR_F16 ? "h" : "f");
}

const char *wgsl_array_of(Printer *printer, const char *element, const IrType *array) {
    if (array->count_constant)
        print_refuse(printer,
                     "this array whose size is a specialisation constant; only the outermost "
                     "array of a workgroup variable may have one");
    return array->count ? print_format(printer, "array<%s, %u>", element, array->count)
                        : print_format(printer, "array<%s>", element);
}

const char *wgsl_declare_struct(Printer *printer, const char *name, Text *members) {
    print_append(printer, &wgsl_of(printer)->structs, "struct %s {\n%s}\n\n", name,
                 text_finish(members).data);
    return name;
}

static const char *spell_struct(Printer *printer, const IrType *type) {
    Text members = {.arena = printer->arena};
    for (uint32_t i = 0; i < type->count; i++) {
        const char *own = wgsl_type(printer, type->members[i].type);
        print_append(printer, &members, "  %s: %s,\n", print_member(printer, type, i), own);
    }
    if (type->count == 0)
        text_puts(&members, "  unused: u32,\n");
    return wgsl_declare_struct(printer, print_name(printer, type->name, "Struct"), &members);
}

static const char *spell_type(Printer *printer, const IrType *type) {
    switch (type->kind) {
    case IR_TYPE_MATRIX: {
        const char *column = wgsl_type(printer, type->element);
        if (!ir_scalar_is_float(type->scalar))
            return wgsl_array_of(printer, column, type);
        return wgsl_matrix_type(printer, type->scalar, type->count, type->element->count);
    }
    case IR_TYPE_ARRAY:
        return wgsl_array_of(printer, wgsl_type(printer, type->element), type);
    case IR_TYPE_STRUCT:
        return spell_struct(printer, type);
    case IR_TYPE_POINTER:
        if (type->space != IR_SPACE_FUNCTION)
            print_refuse(printer, type->space == IR_SPACE_PHYSICAL
                                      ? "buffer device addresses"
                                      : "a pointer to shared memory as a value");
        return print_format(printer, "ptr<function, %s>", wgsl_type(printer, type->element));
    case IR_TYPE_RAY_QUERY:
        print_refuse(printer, "ray queries");
    case IR_TYPE_RESOURCE:
        print_refuse(printer, "a resource as a value");
    default:
        print_refuse(printer, "inline SPIR-V types");
    }
}

const char *wgsl_type(Printer *printer, const IrType *type) {
    if (ir_is_lanes(type))
        return wgsl_lanes_type(printer, type->scalar, type->count);
    TypeNotes *names = &wgsl_of(printer)->types[type->id];
    if (!names->name) {
        job_descend(printer->job, printer->loc);
        names->name = spell_type(printer, type);
        job_ascend(printer->job);
    }
    return names->name;
}
