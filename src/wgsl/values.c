// Decides which values get a name, and which are folded into the expression that uses them.
//
// A value with one use is folded if that use is in the same region. One that reads memory, or
// depends on other lanes, must also have no write or bracket between it and its use.
#include "wgsl/writer.h"

enum { MAX_FOLDED_LENGTH = 72, MAX_CHEAP_LENGTH = 32 };

Value wgsl_value(Writer *writer, IrValue value) {
    if (ir_is_constant(value))
        return wgsl_constant(writer, value);
    if (ir_is_global(value) || !writer->notes[value].value.text)
        wgsl_refuse(writer, "a pointer or a resource as a value");
    return writer->notes[value].value;
}

const char *wgsl_argument(Writer *writer, IrValue value) {
    Value given = wgsl_value(writer, value), *result = &writer->notes[writer->at].value;
    result->is_volatile |= given.is_volatile;
    result->is_constant &= given.is_constant;
    result->is_cheap &= given.is_cheap;
    return given.text;
}

const char *wgsl_operand(Writer *writer, IrValue value) {
    const char *text = wgsl_argument(writer, value);
    return wgsl_value(writer, value).is_compound ? wgsl_format(writer, "(%s)", text) : text;
}

const char *wgsl_converted(Writer *writer, IrValue value, IrScalar to) {
    const IrType *type = wgsl_type_of(writer, value);
    if (wgsl_scalar(type->scalar) == wgsl_scalar(to))
        return wgsl_operand(writer, value);
    return wgsl_format(writer, "%s(%s)", wgsl_lanes_type(writer, to, type->count),
                       wgsl_argument(writer, value));
}

const char *wgsl_let(Writer *writer, const char *text) {
    const char *name = wgsl_local_name(writer, 0);
    wgsl_line(writer, "let %s = %s;", name, text);
    return name;
}

void wgsl_define_name(Writer *writer, IrValue value, const char *name) {
    writer->notes[value].value = (Value){.text = name, .is_cheap = true, .is_settled = true};
}

const char *wgsl_runtime(Writer *writer, IrValue value) {
    Value given = wgsl_value(writer, value);
    writer->notes[writer->at].value.is_constant = false;
    if (!given.is_constant)
        return given.is_settled ? given.text : wgsl_let(writer, given.text);
    // naga sees through a `let`, and would refuse an index or a shift that is out of range.
    const char *name = wgsl_local_name(writer, 0);
    wgsl_line(writer, "var %s = %s;", name, given.text);
    return name;
}

const char *wgsl_repeatable(Writer *writer, IrValue value) {
    Value given = wgsl_value(writer, value);
    if (given.is_cheap && !given.is_volatile)
        return wgsl_operand(writer, value);
    const char *name = wgsl_runtime(writer, value);
    if (ir_is_instruction(value) && writer->notes[value].use_count == 1)
        wgsl_define_name(writer, value, name);
    return name;
}

void wgsl_define(Writer *writer, const char *text, bool is_compound) {
    Note *note = &writer->notes[writer->at];
    const Note *use = &writer->notes[note->last_use];
    Value *value = &note->value;
    IrEffects effects = ir_effects(writer->module, writer->function, writer->instruction);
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
    if (note->use_count == 0 && !note->name) {
        wgsl_line(writer, "_ = %s;", text);
        return;
    }
    const char *name = wgsl_local_name(writer, note->name);
    wgsl_line(writer, "let %s = %s;", name, text);
    wgsl_define_name(writer, writer->at, name);
}
