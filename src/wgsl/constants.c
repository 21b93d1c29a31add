// Spells constants, and declares an override when it is first named.
#include "base/number.h"
#include "wgsl/writer.h"

// Browsers refuse a longer constructor.
enum { MAX_CONSTRUCTED_ELEMENTS = 32767 };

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
    wgsl_append(writer, &writer->variables, "@id(%u) override %s: %s = %s;\n",
                constant->specialisation_id, name, wgsl_type(writer, constant->type), initial.text);
    return literal(name);
}

static const char operators[IR_OP_COUNT][3] = {
    [IR_ADD] = "+",       [IR_SUBTRACT] = "-",      [IR_MULTIPLY] = "*",    [IR_DIVIDE] = "/",
    [IR_REMAINDER] = "%", [IR_NEGATE] = "-",        [IR_AND] = "&",         [IR_OR] = "|",
    [IR_XOR] = "^",       [IR_NOT] = "~",           [IR_SHIFT_LEFT] = "<<", [IR_SHIFT_RIGHT] = ">>",
    [IR_EQUAL] = "==",    [IR_NOT_EQUAL] = "!=",    [IR_LESS] = "<",        [IR_LESS_EQUAL] = "<=",
    [IR_GREATER] = ">",   [IR_GREATER_EQUAL] = ">="};

static const char *bracketed(Writer *writer, IrValue constant) {
    Value value = wgsl_constant(writer, constant);
    return value.is_compound ? wgsl_format(writer, "(%s)", value.text) : value.text;
}

// The IR gives a shift's count the sign of what is shifted, and WGSL's is unsigned.
static const char *shift_count(Writer *writer, IrValue count) {
    const IrConstant *constant = ir_constant(writer->module, count);
    if (constant->op == IR_CONVERT && !constant->name)
        count = constant->parts[0];
    bool is_signed = ir_scalar_is_signed(ir_constant(writer->module, count)->type->scalar);
    return wgsl_format(writer, is_signed ? "u32(%s)" : "%s", bracketed(writer, count));
}

static const char *spell_expression(Writer *writer, const IrConstant *constant) {
    IrOp op = constant->op;
    const IrValue *parts = constant->parts;
    if (op == IR_SELECT) {
        const char *otherwise = bracketed(writer, parts[2]), *then = bracketed(writer, parts[1]);
        return wgsl_format(writer, "select(%s, %s, %s)", otherwise, then,
                           bracketed(writer, parts[0]));
    }
    if (op == IR_CONVERT) {
        const char *value = ir_constant(writer->module, parts[0])->op
                                ? wgsl_constant(writer, parts[0]).text
                                : bracketed(writer, parts[0]);
        return wgsl_format(writer, "%s(%s)", wgsl_type(writer, constant->type), value);
    }
    if (!*operators[op])
        wgsl_refuse(writer, wgsl_format(writer, "the operation '%s' in a size", ir_op_name(op)));
    const char *first = bracketed(writer, parts[0]);
    if (ir_op_rows[op].operand_count == 1)
        return wgsl_format(writer, "%s%s", constant->type->scalar == IR_BOOL ? "!" : operators[op],
                           first);
    bool shifts = op == IR_SHIFT_LEFT || op == IR_SHIFT_RIGHT;
    return wgsl_format(writer, "%s %s %s", first, operators[op],
                       shifts ? shift_count(writer, parts[1]) : bracketed(writer, parts[1]));
}

// One that has a name is an override with no id.
static Value constant_expression(Writer *writer, const IrConstant *constant) {
    Value value = literal(spell_expression(writer, constant));
    value.is_compound = constant->op != IR_CONVERT;
    if (!constant->name)
        return value;
    const char *name = wgsl_name(writer, constant->name, "");
    wgsl_append(writer, &writer->variables, "override %s: %s = %s;\n", name,
                wgsl_type(writer, constant->type), value.text);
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
        wgsl_list(writer, &parts, part.text);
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
    wgsl_check_limits(writer, constant->type, IR_SPACE_FUNCTION);
    job_descend(writer->job, writer->loc);
    if (constant->kind == IR_CONSTANT_SCALAR)
        *known = scalar_literal(writer, constant->type->scalar, constant->bits);
    else if (constant->kind == IR_CONSTANT_COMPOSITE)
        *known = composite_literal(writer, constant);
    else if (constant->op)
        *known = constant_expression(writer, constant);
    else if (constant->kind == IR_CONSTANT_SPECIALISED)
        *known = declare_override(writer, value);
    else
        *known = literal(wgsl_format(writer, "%s()", wgsl_type(writer, constant->type)));
    job_ascend(writer->job);
    return *known;
}
