// Spells the types of values, and constants. A struct is declared when it is first named.
#include "base/number.h"
#include "wgsl/writer.h"

// Browsers refuse a longer constructor.
enum { MAX_CONSTRUCTED_ELEMENTS = 32767 };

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

const char *wgsl_member(Writer *writer, const IrType *structure, uint32_t index) {
    TypeNames *names = &writer->types[structure->id];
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
    wgsl_append(&writer->structs, "struct %s {\n", name);
    for (uint32_t i = 0; i < type->count; i++)
        wgsl_append(&writer->structs, "  %s: %s,\n", wgsl_member(writer, type, i),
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
        return wgsl_format(writer, "mat%ux%u%s", type->count, type->element->count,
                           type->scalar == IR_F16 ? "h" : "f");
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
    TypeNames *names = &writer->types[type->id];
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

static Value literal(const char *text) {
    return (Value){.text = text,
                   .is_compound = *text == '-',
                   .is_constant = true,
                   .is_cheap = true,
                   .is_settled = true};
}

static Value float_literal(Writer *writer, uint64_t bits, unsigned width) {
    double number = float_from_bits(bits, width), magnitude = number < 0 ? -number : number;
    if (!(magnitude < 1e39)) {
        // No constant expression may be an infinity or a NaN, but a function may return one.
        wgsl_require(writer, FEATURE_FROM_BITS);
        const char *call = str_format(writer->arena, "float_from_bits(0x%08xu)",
                                      (unsigned)float_to_bits(number, 32));
        return (Value){.text = width == 16 ? wgsl_format(writer, "f16(%s)", call) : call,
                       .is_cheap = true};
    }
    Text text = {.arena = writer->arena};
    // A half is spelt exactly, because WGSL may round it either way. The shortest decimal of the
    // largest float is above it, and so out of range.
    number_print_float(&text, number, width == 16 || magnitude > 3.4e38 ? 64 : width);
    text_putc(&text, width == 16 ? 'h' : 'f');
    return literal(text_finish(&text).data);
}

static Value scalar_literal(Writer *writer, IrScalar scalar, uint64_t bits) {
    uint32_t word = (uint32_t)bits;
    wgsl_lanes_type(writer, scalar, 1);
    if (scalar == IR_BOOL)
        return literal(bits ? "true" : "false");
    if (ir_scalar_is_float(scalar))
        return float_literal(writer, bits, ir_scalar_bits(scalar));
    if (!ir_scalar_is_signed(scalar))
        return literal(wgsl_format(writer, "%uu", word));
    if (word == (uint32_t)INT32_MAX + 1)
        return literal("i32(-2147483648)");
    return literal(word > INT32_MAX ? wgsl_format(writer, "-%ui", 0 - word)
                                    : wgsl_format(writer, "%ui", word));
}

static Value declare_override(Writer *writer, IrValue value) {
    const IrConstant *constant = ir_constant(writer->module, value);
    IrValue twin = map_get(&writer->overrides, constant->specialisation_id);
    if (twin && (ir_constant(writer->module, twin)->type != constant->type ||
                 ir_constant(writer->module, twin)->bits != constant->bits))
        wgsl_refuse(writer,
                    "two specialisation constants with one id, but different types or defaults");
    if (twin)
        return wgsl_constant(writer, twin);
    map_put(writer->arena, &writer->overrides, constant->specialisation_id, value);
    Value initial = scalar_literal(writer, constant->type->scalar, constant->bits);
    if (!initial.is_constant)
        wgsl_refuse(writer, "a specialisation constant whose default is not finite");
    if (constant->specialisation_id > UINT16_MAX)
        wgsl_refuse(writer, "a specialisation constant whose id is above 65535");
    const char *name = wgsl_name(writer, constant->name, "constant");
    wgsl_append(&writer->variables, "@id(%u) override %s: %s = %s;\n", constant->specialisation_id,
                name, wgsl_type(writer, constant->type), initial.text);
    return literal(name);
}

static Value composite_literal(Writer *writer, const IrConstant *constant) {
    const IrType *type = constant->type;
    if (type->count > MAX_CONSTRUCTED_ELEMENTS)
        wgsl_refuse(writer, "a constant array of more than 32767 elements");
    uint32_t same = 1;
    while (same < type->count && constant->parts[same] == constant->parts[0])
        same++;
    uint32_t count = type->kind == IR_TYPE_VECTOR && same == type->count ? 1 : type->count;
    Text parts = {.arena = writer->arena};
    bool is_constant = true;
    for (uint32_t i = 0; i < count; i++) {
        Value part = wgsl_constant(writer, constant->parts[i]);
        is_constant &= part.is_constant;
        wgsl_list(&parts, part.text);
    }
    Value value =
        literal(wgsl_format(writer, "%s(%s)", wgsl_type(writer, type), text_finish(&parts).data));
    value.is_constant = is_constant;
    value.is_cheap = type->kind == IR_TYPE_VECTOR;
    return value;
}

Value wgsl_constant(Writer *writer, IrValue value) {
    Value *known = &writer->constants[ir_value_index(value)];
    if (known->text)
        return *known;
    const IrConstant *constant = ir_constant(writer->module, value);
    job_descend(writer->job, writer->loc);
    if (constant->kind == IR_CONSTANT_SCALAR)
        *known = scalar_literal(writer, constant->type->scalar, constant->bits);
    else if (constant->kind == IR_CONSTANT_COMPOSITE)
        *known = composite_literal(writer, constant);
    else if (constant->kind == IR_CONSTANT_SPECIALISED)
        *known = declare_override(writer, value);
    else
        *known = literal(wgsl_format(writer, "%s()", wgsl_type(writer, constant->type)));
    job_ascend(writer->job);
    return *known;
}
