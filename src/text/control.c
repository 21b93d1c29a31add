// Walks a function, and turns its merges into variables.
#include "text/control.h"

void print_begin_function(Printer *printer, const IrFunction *function) {
    Note *notes = NEW_ARRAY(printer->arena, Note, function->code.count);
    uint32_t region = 0, epoch = 0;
    for (IrValue at = 1; at < function->code.count; at++) {
        const IrInstruction *instruction = &function->code.items[at];
        const IrValue *operands = ir_operands(function, instruction);
        uint32_t effects = ir_op_rows[instruction->op].effects;
        notes[at].region = region;
        notes[at].epoch = epoch;
        region += (effects & (IR_EFFECT_OPENS | IR_EFFECT_DIVIDES | IR_EFFECT_CLOSES)) != 0;
        epoch += region != notes[at].region || (effects & IR_EFFECT_WRITES);
        for (uint32_t i = 0; i < instruction->operand_count; i++) {
            // A shuffle of one vector has it twice, and spells it once.
            if (!ir_is_instruction(operands[i]) ||
                (instruction->op == IR_SHUFFLE && i == 1 && operands[1] == operands[0]))
                continue;
            Note *used = &notes[operands[i]];
            if (instruction->op == IR_DEBUG_VALUE) {
                if (!used->name)
                    used->name = printer->module->debug.variables.items[instruction->imm].name;
                continue;
            }
            used->use_count++;
            used->last_use = at;
        }
    }
    printer->function = function;
    printer->notes = notes;
    printer->outline = opt_outline(printer->job, function);
    printer->temporary_count = 0;
}

static void declare_merges(Printer *printer, IrValue bracket) {
    const IrFunction *function = printer->function;
    IrValue end = opt_skip_merges(function, bracket);
    for (IrValue at = bracket + 1; at < end; at++) {
        IrValue initial =
            ir_op_of(function, at) == IR_PARAMETER ? ir_operand(function, at, 0) : IR_NONE;
        bool is_set = initial && !ir_is_undefined(printer->module, initial);
        const char *name = print_local_name(printer, printer->notes[at].name);
        printer->dialect->declare(printer, name, print_type_of(printer, at),
                                  is_set ? print_argument(printer, initial) : NULL, true);
        printer->notes[at].value = (Expression){.text = name, .is_cheap = true};
    }
}

// The merge that an operand of the jump must be assigned to, if any.
static const char *merge_fed(Printer *printer, uint32_t index) {
    IrValue merge = opt_merge_fed(printer->function, printer->outline, printer->at, index);
    IrValue value = printer->operands[index];
    return merge == value || ir_is_undefined(printer->module, value)
               ? NULL
               : printer->notes[merge].value.text;
}

static void assign_merges(Printer *printer, uint32_t first) {
    for (uint32_t i = first; i < printer->instruction->operand_count; i++)
        if (merge_fed(printer, i))
            print_line(printer, "%s = %s;", merge_fed(printer, i),
                       print_argument(printer, printer->operands[i]));
}

// The parameters change all at once, so whatever might read one is evaluated before any does.
const char *print_repeat(Printer *printer) {
    enum { LOOP, CONDITION, PARAMETERS };
    const IrValue *operands = printer->operands;
    uint32_t count = printer->instruction->imm;
    uint64_t always = 0;
    ir_scalar_constant(printer->module, operands[CONDITION], &always);
    const char *condition = always ? NULL : print_settled(printer, operands[CONDITION]);
    const char **values = NEW_ARRAY(printer->arena, const char *, count);
    bool is_first = true;
    for (uint32_t i = 0; i < count; i++) {
        if (!merge_fed(printer, PARAMETERS + i))
            continue;
        IrValue value = operands[PARAMETERS + i];
        IrOp op = ir_op_of(printer->function, value);
        bool is_safe = is_first || op == IR_NOTHING || op == IR_RESULT ||
                       (op == IR_PARAMETER && printer->outline[value].next != operands[LOOP]);
        values[i] = is_safe ? print_argument(printer, value) : print_settled(printer, value);
        is_first = false;
    }
    assign_merges(printer, PARAMETERS + count);
    for (uint32_t i = 0; i < count; i++)
        if (values[i])
            print_line(printer, "%s = %s;", merge_fed(printer, PARAMETERS + i), values[i]);
    return condition;
}

void print_body(Printer *printer) {
    const Outline *outline = printer->outline;
    for (IrValue at = 1; at < printer->function->code.count; at++) {
        const IrInstruction *instruction = &printer->function->code.items[at];
        IrEffects effects = ir_op_effects(instruction->op);
        if (effects & (IR_EFFECT_MERGES | IR_EFFECT_ANNOTATES))
            continue;
        printer->at = at;
        printer->instruction = instruction;
        printer->operands = ir_operands(printer->function, instruction);
        printer->loc = instruction->loc;
        printer->notes[at].value.is_constant = true; // until an operand says otherwise
        if (effects & IR_EFFECT_OPENS) {
            for (IrValue bracket = at; bracket != outline[at].end; bracket = outline[bracket].next)
                declare_merges(printer, bracket);
            declare_merges(printer, outline[at].end);
        } else if (ir_op_is(instruction->op, IR_CLASS_JUMP) && instruction->op != IR_REPEAT) {
            assign_merges(printer, 1);
        }
        printer->dialect->instruction(printer);
    }
    print_line(printer, "}");
}
