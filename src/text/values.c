// Decides which values get a name, and which are folded into the expression that uses them.
#include "text/values.h"

enum { MAX_FOLDED_LENGTH = 72, MAX_CHEAP_LENGTH = 32 };

Expression print_value(Printer *printer, IrValue value) {
    if (ir_is_constant(value))
        return printer->dialect->constant(printer, value);
    if (ir_is_global(value) || !printer->notes[value].value.text)
        print_refuse(printer, "a pointer or a resource as a value");
    return printer->notes[value].value;
}

const char *print_argument(Printer *printer, IrValue value) {
    Expression given = print_value(printer, value), *result = &printer->notes[printer->at].value;
    result->is_volatile |= given.is_volatile;
    result->is_constant &= given.is_constant;
    result->is_cheap &= given.is_cheap;
    return given.text;
}

const char *print_operand(Printer *printer, IrValue value) {
    const char *text = print_argument(printer, value);
    return print_value(printer, value).is_compound ? print_format(printer, "(%s)", text) : text;
}

const char *print_converted(Printer *printer, IrValue value, IrScalar to) {
    const IrType *type = print_type_of(printer, value);
    const char *wanted = printer->dialect->lanes_type(printer, to, type->count);
    if (strcmp(wanted, printer->dialect->type(printer, type)) == 0)
        return print_operand(printer, value);
    return print_format(printer, "%s(%s)", wanted, print_argument(printer, value));
}

void print_define_name(Printer *printer, IrValue value, const char *name) {
    printer->notes[value].value = (Expression){.text = name, .is_cheap = true, .is_settled = true};
}

const char *print_settled(Printer *printer, IrValue value) {
    Expression given = print_value(printer, value);
    printer->notes[printer->at].value.is_constant = false;
    if (given.is_settled && !given.is_constant)
        return given.text;
    // A compiler may see through the name of a constant, but not through a variable.
    const char *name = print_local_name(printer, 0);
    printer->dialect->declare(printer, name, print_type_of(printer, value), given.text,
                              given.is_constant);
    return name;
}

void print_define(Printer *printer, const char *text, bool is_compound) {
    Note *note = &printer->notes[printer->at];
    const Note *use = &printer->notes[note->last_use];
    Expression *value = &note->value;
    IrEffects effects = ir_effects(printer->module, printer->function, printer->instruction);
    size_t length = strlen(text);
    value->text = text;
    value->is_compound = is_compound;
    value->is_volatile |=
        (effects & (IR_EFFECT_READS | IR_EFFECT_CONVERGENT | IR_EFFECT_DERIVES)) != 0;
    value->is_cheap &= !value->is_volatile && !is_compound && length <= MAX_CHEAP_LENGTH;
    bool is_near = value->is_volatile ? use->epoch == note->epoch : use->region == note->region;
    bool folds = note->use_count == 1 && is_near && length <= MAX_FOLDED_LENGTH;
    if ((value->is_cheap || folds) && !note->name && !(effects & IR_EFFECT_WRITES))
        return;
    const char *name =
        note->use_count > 0 || note->name ? print_local_name(printer, note->name) : NULL;
    printer->dialect->declare(printer, name, printer->instruction->type, text, false);
    print_define_name(printer, printer->at, name);
}
