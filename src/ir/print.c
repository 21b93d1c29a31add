// Prints the IR's text form.
#include "base/number.h"
#include "ir/attributes.h"
#include "ir/fold.h"
#include "ir/text.h"

static void print_value(Text *out, const IrModule *module, IrValue value);

static void print_word(Text *out, IrSpelling enumeration, uint32_t value) {
    Str word = ir_enumeration_word(enumeration, value);
    if (word.length > 0)
        text_append(out, word);
    else
        text_format(out, "%u", value);
}

static void print_atom(Text *out, const IrModule *module, Atom atom) {
    Str name = atom_str(&module->job->atoms, atom);
    const char *plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.";
    if (name.length > 0 && strspn(name.data, plain) == name.length) {
        text_append(out, name);
        return;
    }
    text_putc(out, '"');
    for (size_t i = 0; i < name.length; i++) {
        unsigned char byte = (unsigned char)name.data[i];
        if (byte < ' ' || byte == '"' || byte == '\\')
            text_format(out, "\\%02x", byte);
        else
            text_putc(out, (char)byte);
    }
    text_putc(out, '"');
}

// `repeats` counts the earlier things of the same name.
static void print_name(Text *out, const IrModule *module, char sigil, Atom name, uint32_t repeats) {
    text_putc(out, sigil);
    print_atom(out, module, name);
    if (repeats > 0)
        text_format(out, "~%u", repeats);
}

static void print_function_name(Text *out, const IrModule *module, const IrFunction *function) {
    uint32_t repeats = 0;
    for (uint32_t i = 0; i < function->id; i++)
        repeats += module->functions.items[i]->name == function->name;
    print_name(out, module, '@', function->name, repeats);
}

static void print_attributes(Text *out, const IrModule *module, IrOwner kind, const void *owner) {
    const IrAttribute *attribute = NULL;
    for (uint32_t i = 0; (attribute = ir_attribute(i)) != NULL; i++) {
        if (attribute->owner != kind)
            continue;
        uint32_t value = ir_attribute_get(attribute, owner);
        uint32_t absent = attribute->spelling == IR_SPELL_ASSIGNED ? IR_UNASSIGNED : 0;
        if (value == absent && attribute->spelling != IR_SPELL_STAGE)
            continue;
        text_format(out, " %s=", attribute->name);
        if (attribute->spelling == IR_SPELL_ATOM)
            print_atom(out, module, value);
        else if (attribute->spelling == IR_SPELL_VALUE)
            print_value(out, module, value);
        else
            print_word(out, attribute->spelling, value);
    }
}

static void print_numeric_type(Text *out, const IrModule *module, const IrType *type) {
    if (type->has_layout)
        text_putc(out, '<');
    print_word(out, IR_SPELL_SCALAR, type->scalar);
    if (type->kind == IR_TYPE_MATRIX)
        text_format(out, "x%u", type->element->count);
    if (type->kind != IR_TYPE_SCALAR)
        text_format(out, "x%u", type->count);
    if (type->has_layout) {
        print_attributes(out, module, IR_OWNER_TYPE, type);
        text_putc(out, '>');
    }
}

void ir_print_type(Text *out, const IrModule *module, const IrType *type) {
    uint32_t repeats = 0;
    switch (type->kind) {
    case IR_TYPE_VOID:
        text_puts(out, "void");
        break;
    case IR_TYPE_ARRAY:
        text_format(out, "[%u x ", type->count);
        ir_print_type(out, module, type->element);
        print_attributes(out, module, IR_OWNER_TYPE, type);
        text_putc(out, ']');
        break;
    case IR_TYPE_STRUCT:
        for (uint32_t i = 0; i < type->id; i++)
            repeats += module->types.items[i]->kind == IR_TYPE_STRUCT &&
                       module->types.items[i]->name == type->name;
        print_name(out, module, '$', type->name, repeats);
        break;
    case IR_TYPE_POINTER:
        text_putc(out, '*');
        print_word(out, IR_SPELL_SPACE, type->space);
        text_putc(out, ' ');
        ir_print_type(out, module, type->element);
        break;
    case IR_TYPE_RESOURCE:
        print_word(out, IR_SPELL_RESOURCE, type->resource.kind);
        text_putc(out, '<');
        if (type->element)
            ir_print_type(out, module, type->element);
        else
            text_putc(out, '_');
        print_attributes(out, module, IR_OWNER_TYPE, type);
        text_putc(out, '>');
        break;
    case IR_TYPE_RAY_QUERY:
        text_format(out, "ray_query<%u>", type->count);
        break;
    case IR_TYPE_HIT_OBJECT:
        text_puts(out, "hit_object");
        break;
    case IR_TYPE_OPAQUE:
        text_format(out, "opaque<%u>", type->opaque->number);
        break;
    default:
        print_numeric_type(out, module, type);
    }
}

static void print_scalar(Text *out, IrScalar scalar, uint64_t bits) {
    unsigned width = ir_scalar_bits(scalar);
    double real = ir_scalar_is_float(scalar) ? float_from_bits(bits, width) : 0;
    if (scalar == IR_BOOL)
        text_puts(out, bits ? "true" : "false");
    else if (real - real != 0)
        text_format(out, "0x%llx", (unsigned long long)bits);
    else if (ir_scalar_is_float(scalar))
        number_print_float(out, real, width);
    else if (ir_scalar_is_signed(scalar))
        text_format(out, "%lld", (long long)ir_extend_integer(scalar, bits));
    else
        text_format(out, "%llu", (unsigned long long)bits);
}

// A constant whose type is known.
static void print_contents(Text *out, const IrModule *module, IrValue value, bool nested) {
    const IrConstant *constant = ir_constant(module, value);
    if (constant->kind == IR_CONSTANT_SCALAR) {
        print_scalar(out, constant->type->scalar, constant->bits);
    } else if (constant->kind == IR_CONSTANT_SPECIALISED) {
        uint32_t repeats = 0;
        for (const IrConstant *other = module->constants.items; other < constant; other++)
            repeats += other->kind == IR_CONSTANT_SPECIALISED && other->name == constant->name;
        print_name(out, module, '#', constant->name, repeats);
    } else if (constant->kind != IR_CONSTANT_COMPOSITE) {
        text_puts(out, constant->kind == IR_CONSTANT_ZERO ? "zero" : "undefined");
    } else {
        text_puts(out, nested ? "(" : "");
        for (uint32_t i = 0; i < constant->type->count; i++) {
            text_puts(out, i > 0 ? ", " : "");
            print_contents(out, module, constant->parts[i], true);
        }
        text_puts(out, nested ? ")" : "");
    }
}

static void print_value(Text *out, const IrModule *module, IrValue value) {
    if (value == IR_NONE) {
        text_putc(out, '_');
    } else if (ir_is_instruction(value)) {
        text_format(out, "%%%u", value);
    } else if (ir_is_global(value)) {
        Atom name = ir_global(module, value)->name;
        uint32_t repeats = 0;
        for (uint32_t i = 0; i < ir_value_index(value); i++)
            repeats += module->globals.items[i]->name == name;
        print_name(out, module, '@', name, repeats);
    } else {
        const IrConstant *constant = ir_constant(module, value);
        if (constant->kind == IR_CONSTANT_SPECIALISED ||
            (constant->kind == IR_CONSTANT_SCALAR && constant->type->scalar == IR_BOOL)) {
            print_contents(out, module, value, false);
            return;
        }
        ir_print_type(out, module, constant->type);
        text_putc(out, '(');
        print_contents(out, module, value, false);
        text_putc(out, ')');
    }
}

static void print_operands(Text *out, const IrModule *module, const IrValue *operands,
                           uint32_t count) {
    while (count > 0 && operands[count - 1] == IR_NONE)
        count--;
    for (uint32_t i = 0; i < count; i++) {
        text_puts(out, i > 0 ? ", " : " ");
        print_value(out, module, operands[i]);
    }
}

static void print_immediate(Text *out, const IrModule *module, const IrInstruction *instruction) {
    IrOp op = instruction->op;
    if (instruction->imm == 0 && op != IR_CALL && op != IR_EXTRACT && op != IR_INSERT &&
        op != IR_SHUFFLE)
        return;
    text_putc(out, '[');
    if (op == IR_CALL)
        print_function_name(out, module, module->functions.items[instruction->imm]);
    else if (op == IR_VARIABLE || op == IR_ERROR || op == IR_PRINTF)
        print_atom(out, module, instruction->imm);
    else if (op != IR_SHUFFLE)
        text_format(out, "%u", instruction->imm);
    else
        for (uint32_t i = 0; i < instruction->type->count && i < 4; i++)
            text_format(out, "%s%u", i > 0 ? " " : "", instruction->imm >> (8 * i) & UINT8_MAX);
    text_putc(out, ']');
}

void ir_print_instruction(Text *out, const IrModule *module, const IrFunction *function,
                          IrValue value) {
    const IrInstruction *instruction = &function->code.items[value];
    if (instruction->type->kind != IR_TYPE_VOID) {
        text_format(out, "%%%u: ", value);
        ir_print_type(out, module, instruction->type);
        text_puts(out, " = ");
    } else if (ir_op_effects(instruction->op) & IR_EFFECT_OPENS) {
        text_format(out, "%%%u = ", value);
    }
    text_puts(out, ir_op_name(instruction->op));
    print_immediate(out, module, instruction);
    text_puts(out, instruction->flags & IR_FLAG_PRECISE ? " precise" : "");
    text_puts(out, instruction->flags & IR_FLAG_NON_UNIFORM ? " non_uniform" : "");
    print_operands(out, module, ir_operands(function, instruction), instruction->operand_count);
}

void ir_print_function(Text *out, const IrModule *module, const IrFunction *function) {
    text_puts(out, "function ");
    print_function_name(out, module, function);
    text_putc(out, '(');
    for (uint32_t i = 0; i < function->parameter_count; i++) {
        text_puts(out, i > 0 ? ", " : "");
        print_atom(out, module, function->parameters[i].name);
        text_puts(out, ": ");
        ir_print_type(out, module, function->parameters[i].type);
    }
    text_putc(out, ')');
    if (function->result->kind != IR_TYPE_VOID) {
        text_puts(out, " -> ");
        ir_print_type(out, module, function->result);
    }
    print_attributes(out, module, IR_OWNER_FUNCTION, function);
    text_puts(out, " {\n");
    int depth = 1;
    for (IrValue value = 1; value < function->code.count; value++) {
        IrEffects effects = ir_op_effects(function->code.items[value].op);
        depth -= (effects & (IR_EFFECT_DIVIDES | IR_EFFECT_CLOSES)) != 0;
        for (int i = 0; i < depth; i++)
            text_puts(out, "    ");
        ir_print_instruction(out, module, function, value);
        text_putc(out, '\n');
        depth += (effects & (IR_EFFECT_OPENS | IR_EFFECT_DIVIDES)) != 0;
    }
    text_puts(out, "}\n");
}

static void print_struct(Text *out, const IrModule *module, const IrType *type) {
    text_puts(out, "struct ");
    ir_print_type(out, module, type);
    if (type->has_layout)
        text_format(out, " size=%u", type->size);
    text_puts(out, " {");
    for (uint32_t i = 0; i < type->count; i++) {
        text_puts(out, i > 0 ? ", " : " ");
        print_atom(out, module, type->members[i].name);
        text_puts(out, ": ");
        ir_print_type(out, module, type->members[i].type);
        print_attributes(out, module, IR_OWNER_MEMBER, &type->members[i]);
    }
    text_puts(out, " }\n");
}

static void print_global(Text *out, const IrModule *module, const IrGlobal *global) {
    text_puts(out, "global ");
    print_value(out, module, global->value);
    text_puts(out, ": ");
    print_word(out, IR_SPELL_SPACE, global->space);
    text_putc(out, ' ');
    ir_print_type(out, module, global->type);
    print_attributes(out, module, IR_OWNER_GLOBAL, global);
    if (global->initialiser) {
        text_puts(out, " = ");
        print_value(out, module, global->initialiser);
    }
    text_putc(out, '\n');
}

static void print_entry(Text *out, const IrModule *module, const IrEntryPoint *entry) {
    text_puts(out, "entry ");
    print_atom(out, module, entry->name);
    text_putc(out, ':');
    print_attributes(out, module, IR_OWNER_ENTRY, entry);
    text_puts(out, " function=");
    print_function_name(out, module, entry->function);
    if (entry->patch_function) {
        text_puts(out, " patch_function=");
        print_function_name(out, module, entry->patch_function);
    }
    for (uint32_t i = 0; i < entry->interface.count; i++) {
        text_puts(out, i > 0 ? ", " : " interface=");
        print_value(out, module, entry->interface.items[i]->value);
    }
    text_putc(out, '\n');
}

static void print_specialised(Text *out, const IrModule *module, IrValue value) {
    const IrConstant *constant = ir_constant(module, value);
    text_puts(out, "specialised ");
    print_value(out, module, value);
    text_puts(out, ": ");
    ir_print_type(out, module, constant->type);
    if (constant->op) {
        text_format(out, " = %s", ir_op_name(constant->op));
        print_operands(out, module, constant->parts, ir_op_rows[constant->op].operand_count);
    } else {
        text_format(out, " id=%u = ", constant->specialisation_id);
        print_scalar(out, constant->type->scalar, constant->bits);
    }
    text_putc(out, '\n');
}

void ir_print_module(Text *out, const IrModule *module) {
    for (uint32_t i = 0; i < module->constants.count; i++)
        if (module->constants.items[i].kind == IR_CONSTANT_SPECIALISED)
            print_specialised(out, module, i | IR_CONSTANT_BIT);
    for (uint32_t i = 0; i < module->types.count; i++)
        if (module->types.items[i]->kind == IR_TYPE_STRUCT)
            print_struct(out, module, module->types.items[i]);
    for (uint32_t i = 0; i < module->globals.count; i++)
        print_global(out, module, module->globals.items[i]);
    for (uint32_t i = 0; i < module->functions.count; i++) {
        const IrFunction *function = module->functions.items[i];
        if (function->code.count > 0 || (function->flags & IR_FUNCTION_IMPORTED))
            ir_print_function(out, module, function);
    }
    for (uint32_t i = 0; i < module->entry_points.count; i++)
        print_entry(out, module, module->entry_points.items[i]);
}
