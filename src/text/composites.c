// Takes composites apart and changes their parts, as every shading language spells that.
#include "text/values.h"

const char *print_part(Printer *printer, const char *whole, const IrType *type, uint32_t index) {
    static const char lanes[][2] = {"x", "y", "z", "w"};
    if (type->kind == IR_TYPE_SCALAR)
        return whole;
    if (type->kind == IR_TYPE_STRUCT)
        return print_format(printer, "%s.%s", whole, print_member(printer, type, index));
    if (type->kind == IR_TYPE_VECTOR && index < COUNT_OF(lanes))
        return print_format(printer, "%s.%s", whole, lanes[index]);
    return print_format(printer, "%s[%u]", whole, index);
}

const char *print_constructor(Printer *printer, const IrType *type, Text *parts) {
    return print_format(printer, "%s(%s)", printer->dialect->type(printer, type),
                        text_finish(parts).data);
}

// An operand that may be spelt more than once.
static const char *repeatable(Printer *printer, IrValue value) {
    Expression given = print_value(printer, value);
    if (given.is_cheap && !given.is_volatile)
        return print_operand(printer, value);
    const char *name = print_settled(printer, value);
    if (ir_is_instruction(value) && printer->notes[value].use_count == 1)
        print_define_name(printer, value, name);
    return name;
}

// Adds one of the `run_count` runs of lanes that make a shuffle.
static void add_swizzle(Printer *printer, Text *parts, IrValue vector, const char *lanes,
                        uint32_t run_count) {
    static const char in_order[] = "xyzw";
    uint32_t count = print_type_of(printer, vector)->count;
    if (run_count > 1 && ir_is_constant(vector) &&
        ir_constant(printer->module, vector)->kind == IR_CONSTANT_COMPOSITE) {
        const IrValue *constants = ir_constant(printer->module, vector)->parts;
        for (; *lanes; lanes++)
            print_list(printer, parts,
                       print_argument(printer, constants[strchr(in_order, *lanes) - in_order]));
        return;
    }
    const char *whole =
        run_count > 2 ? repeatable(printer, vector) : print_operand(printer, vector);
    bool is_whole = str_equal(str_of(lanes), (Str){in_order, count});
    print_list(printer, parts, is_whole ? whole : print_format(printer, "%s.%s", whole, lanes));
}

static void print_shuffle(Printer *printer) {
    const IrInstruction *instruction = printer->instruction;
    uint32_t first_count = print_type_of(printer, printer->operands[0])->count, run_count = 0;
    char runs[4][5] = {{0}};
    IrValue sources[4] = {IR_NONE};
    for (uint32_t i = 0; i < instruction->type->count; i++) {
        uint32_t lane = instruction->imm >> (8 * i) & UINT8_MAX;
        IrValue source = printer->operands[lane >= first_count];
        if (run_count == 0 || sources[run_count - 1] != source)
            sources[run_count++] = source;
        char *run = runs[run_count - 1];
        run[strlen(run)] = "xyzw"[lane >= first_count ? lane - first_count : lane];
    }
    Text parts = {.arena = printer->arena};
    for (uint32_t i = 0; i < run_count; i++)
        add_swizzle(printer, &parts, sources[i], runs[i], run_count);
    if (run_count == 1)
        print_define(printer, text_finish(&parts).data, false);
    else
        print_define(printer, print_constructor(printer, instruction->type, &parts), false);
}

static void print_insert(Printer *printer) {
    const IrInstruction *instruction = printer->instruction;
    const char *name = print_local_name(printer, printer->notes[printer->at].name);
    printer->dialect->declare(printer, name, instruction->type,
                              print_argument(printer, printer->operands[0]), true);
    const char *part =
        instruction->op == IR_INSERT
            ? print_part(printer, name, instruction->type, instruction->imm)
            : print_format(printer, "%s[%s]", name, print_settled(printer, printer->operands[2]));
    print_line(printer, "%s = %s;", part, print_argument(printer, printer->operands[1]));
    print_define_name(printer, printer->at, name);
}

static void print_extract(Printer *printer) {
    const char *whole = print_operand(printer, printer->operands[0]);
    const IrType *type = print_type_of(printer, printer->operands[0]);
    print_define(printer, print_part(printer, whole, type, printer->instruction->imm), false);
}

void print_composite(Printer *printer) {
    printer->notes[printer->at].value.is_cheap = true;
    if (printer->instruction->op == IR_SHUFFLE)
        print_shuffle(printer);
    else if (printer->instruction->op == IR_EXTRACT)
        print_extract(printer);
    else
        print_insert(printer);
}
