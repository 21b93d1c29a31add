// Spells constants, and declares an override when it is first named.
#include "base/number.h"
#include "text/wgsl/types.h"

// Browsers refuse a longer constructor.
enum { MAX_CONSTRUCTED_ELEMENTS = 32767 };

static Expression literal(const char *text) {
    return (Expression){.text = text,
                        .is_compound = *text == '-',
                        .is_constant = true,
                        .is_cheap = true,
                        .is_settled = true};
}

static Expression float_literal(Printer *printer, uint64_t bits, unsigned width) {
    double number = float_from_bits(bits, width), magnitude = number < 0 ? -number : number;
    if (!(magnitude < 1e39)) {
        // No constant expression may be an infinity or a NaN, but a function may return one.
        wgsl_require(printer, FEATURE_FROM_BITS);
        const char *call = str_format(printer->arena, "float_from_bits(0x%08xu)",
                                      (unsigned)float_to_bits(number, 32));
        return (Expression){.text = width == 16 ? print_format(printer, "f16(%s)", call) : call,
                            .is_cheap = true};
    }
    Text text = {.arena = printer->arena};
    // A half is spelt exactly, because WGSL may round it either way. The shortest decimal of the
    // largest float is above it, and so out of range.
    number_print_float(&text, number, width == 16 || magnitude > 3.4e38 ? 64 : width);
    text_putc(&text, width == 16 ? 'h' : 'f');
    return literal(text_finish(&text).data);
}

static Expression scalar_literal(Printer *printer, IrScalar scalar, uint64_t bits) {
    uint32_t word = (uint32_t)bits;
    wgsl_lanes_type(printer, scalar, 1);
    if (scalar == IR_BOOL)
        return literal(bits ? "true" : "false");
    if (ir_scalar_is_float(scalar))
        return float_literal(printer, bits, ir_scalar_bits(scalar));
    if (!ir_scalar_is_signed(scalar))
        return literal(print_format(printer, "%uu", word));
    if (word == (uint32_t)INT32_MAX + 1)
        return literal("i32(-2147483648)");
    return literal(word > INT32_MAX ? print_format(printer, "-%ui", 0 - word)
                                    : print_format(printer, "%ui", word));
}

static Expression declare_override(Printer *printer, IrValue value) {
    const IrConstant *constant = ir_constant(printer->module, value);
    IrValue twin = map_get(&wgsl_of(printer)->overrides, constant->specialisation_id);
    if (twin && (ir_constant(printer->module, twin)->type != constant->type ||
                 ir_constant(printer->module, twin)->bits != constant->bits))
        print_refuse(printer,
                     "two specialisation constants with one id, but different types or defaults");
    if (twin)
        return wgsl_constant(printer, twin);
    map_put(printer->arena, &wgsl_of(printer)->overrides, constant->specialisation_id, value);
    Expression initial = scalar_literal(printer, constant->type->scalar, constant->bits);
    if (!initial.is_constant)
        print_refuse(printer, "a specialisation constant whose default is not finite");
    if (constant->specialisation_id > UINT16_MAX)
        print_refuse(printer, "a specialisation constant whose id is above 65535");
    const char *name = print_name(printer, constant->name, "constant");
    print_append(printer, &wgsl_of(printer)->variables, "@id(%u) override %s: %s = %s;\n",
                 constant->specialisation_id, name, wgsl_type(printer, constant->type),
                 initial.text);
    return literal(name);
}

static const char operators[IR_OP_COUNT][3] = {
    [IR_ADD] = "+",       [IR_SUBTRACT] = "-",      [IR_MULTIPLY] = "*",    [IR_DIVIDE] = "/",
    [IR_REMAINDER] = "%", [IR_NEGATE] = "-",        [IR_AND] = "&",         [IR_OR] = "|",
    [IR_XOR] = "^",       [IR_NOT] = "~",           [IR_SHIFT_LEFT] = "<<", [IR_SHIFT_RIGHT] = ">>",
    [IR_EQUAL] = "==",    [IR_NOT_EQUAL] = "!=",    [IR_LESS] = "<",        [IR_LESS_EQUAL] = "<=",
    [IR_GREATER] = ">",   [IR_GREATER_EQUAL] = ">="};

static const char *bracketed(Printer *printer, IrValue constant) {
    Expression value = wgsl_constant(printer, constant);
    return value.is_compound ? print_format(printer, "(%s)", value.text) : value.text;
}

// The IR gives a shift's count the sign of what is shifted, and WGSL's is unsigned.
static const char *shift_count(Printer *printer, IrValue count) {
    const IrConstant *constant = ir_constant(printer->module, count);
    if (constant->op == IR_CONVERT && !constant->name)
        count = constant->parts[0];
    bool is_signed = ir_scalar_is_signed(ir_constant(printer->module, count)->type->scalar);
    return print_format(printer, is_signed ? "u32(%s)" : "%s", bracketed(printer, count));
}

static const char *spell_expression(Printer *printer, const IrConstant *constant) {
    IrOp op = constant->op;
    const IrValue *parts = constant->parts;
    if (op == IR_SELECT) {
        const char *otherwise = bracketed(printer, parts[2]), *then = bracketed(printer, parts[1]);
        return print_format(printer, "select(%s, %s, %s)", otherwise, then,
                            bracketed(printer, parts[0]));
    }
    if (op == IR_CONVERT) {
        const char *value = ir_constant(printer->module, parts[0])->op
                                ? wgsl_constant(printer, parts[0]).text
                                : bracketed(printer, parts[0]);
        return print_format(printer, "%s(%s)", wgsl_type(printer, constant->type), value);
    }
    if (!*operators[op])
        print_refuse(printer, "the operation '%s' in a size", ir_op_name(op));
    const char *first = bracketed(printer, parts[0]);
    if (ir_op_rows[op].operand_count == 1)
        return print_format(printer, "%s%s",
                            constant->type->scalar == IR_BOOL ? "!" : operators[op], first);
    bool shifts = op == IR_SHIFT_LEFT || op == IR_SHIFT_RIGHT;
    return print_format(printer, "%s %s %s", first, operators[op],
                        shifts ? shift_count(printer, parts[1]) : bracketed(printer, parts[1]));
}

// One that has a name is an override with no id.
static Expression constant_expression(Printer *printer, const IrConstant *constant) {
    Expression value = literal(spell_expression(printer, constant));
    value.is_compound = constant->op != IR_CONVERT;
    if (!constant->name)
        return value;
    const char *name = print_name(printer, constant->name, "");
    print_append(printer, &wgsl_of(printer)->variables, "override %s: %s = %s;\n", name,
                 wgsl_type(printer, constant->type), value.text);
    return literal(name);
}

static Expression composite_literal(Printer *printer, const IrConstant *constant) {
    const IrType *type = constant->type;
    if (type->count > MAX_CONSTRUCTED_ELEMENTS)
        print_refuse(printer, "a constant array of more than 32767 elements");
    uint32_t same = 1;
    while (same < type->count && constant->parts[same] == constant->parts[0])
        same++;
    uint32_t count = type->kind == IR_TYPE_VECTOR && same == type->count ? 1 : type->count;
    Text parts = {.arena = printer->arena};
    bool is_constant = true;
    for (uint32_t i = 0; i < count; i++) {
        Expression part = wgsl_constant(printer, constant->parts[i]);
        is_constant &= part.is_constant;
        print_list(printer, &parts, part.text);
    }
    Expression value = literal(print_constructor(printer, type, &parts));
    value.is_constant = is_constant;
    value.is_cheap = type->kind == IR_TYPE_VECTOR;
    return value;
}

Expression wgsl_constant(Printer *printer, IrValue value) {
    Expression *known = &wgsl_of(printer)->constants[ir_value_index(value)];
    if (known->text)
        return *known;
    const IrConstant *constant = ir_constant(printer->module, value);
    wgsl_check_limits(printer, constant->type, IR_SPACE_FUNCTION);
    job_descend(printer->job, printer->loc);
    if (constant->kind == IR_CONSTANT_SCALAR)
        *known = scalar_literal(printer, constant->type->scalar, constant->bits);
    else if (constant->kind == IR_CONSTANT_COMPOSITE)
        *known = composite_literal(printer, constant);
    else if (constant->op)
        *known = constant_expression(printer, constant);
    else if (constant->kind == IR_CONSTANT_SPECIALISED)
        *known = declare_override(printer, value);
    else
        *known = literal(print_format(printer, "%s()", wgsl_type(printer, constant->type)));
    job_ascend(printer->job);
    return *known;
}
