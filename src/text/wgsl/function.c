// Functions and their statements: WGSL's loops and switches, calls, returns and barriers.
#include "text/control.h"
#include "text/wgsl/memory.h"

// Browsers count each statement and each block towards this.
enum { MAX_NESTING = 122 };

static IrOp op_at(const Printer *printer, IrValue at) {
    return printer->function->code.items[at].op;
}

void wgsl_declare(Printer *printer, const char *name, const IrType *type, const char *value,
                  bool is_variable) {
    if (!value)
        print_line(printer, "var %s: %s;", name, wgsl_type(printer, type));
    else if (!name)
        print_line(printer, "_ = %s;", value);
    else
        print_line(printer, is_variable ? "var %s = %s;" : "let %s = %s;", name, value);
}

const char *wgsl_let(Printer *printer, const char *text) {
    const char *name = print_local_name(printer, 0);
    wgsl_declare(printer, name, NULL, text, false);
    return name;
}

static const char *case_selectors(Printer *printer, IrValue at) {
    const IrInstruction *instruction = &printer->function->code.items[at];
    Text list = {.arena = printer->arena};
    for (uint32_t i = 0; i < instruction->operand_count; i++)
        print_list(printer, &list,
                   wgsl_constant(printer, ir_operand(printer->function, at, i)).text);
    if (instruction->imm)
        print_list(printer, &list, "default");
    return print_format(printer, instruction->operand_count ? "case %s" : "%s",
                        text_finish(&list).data);
}

// WGSL's cases do not fall through. Where one must, a first switch numbers the case to enter, and
// each case then runs if its number is that or greater, until one breaks. That test is the text
// of the case's note.
static void open_switch(Printer *printer, IrValue label) {
    const Outline *outline = printer->outline;
    bool falls = false;
    for (IrValue at = label + 1; at != outline[label].end; at = outline[at].next)
        falls |= op_at(printer, at - 1) == IR_FALLTHROUGH;
    const char *selector = print_argument(printer, printer->operands[0]);
    if (!falls) {
        print_line(printer, "switch %s {", selector);
        return;
    }
    const char *first = print_local_name(printer, 0);
    print_line(printer, "var %s: u32;", first);
    print_line(printer, "switch %s {", selector);
    uint32_t number = 0;
    for (IrValue at = label + 1; at != outline[label].end; at = outline[at].next, number++) {
        print_line(printer, "%s { %s = %u; }", case_selectors(printer, at), first, number);
        printer->notes[at].value.text = print_format(printer, "if %s <= %u", first, number);
    }
    print_line(printer, "}");
    print_line(printer, "switch 0 {");
    print_line(printer, "default {");
}

static bool falls_through(const Printer *printer, IrValue label) {
    return op_at(printer, label) == IR_SWITCH && printer->notes[label + 1].value.text;
}

static uint32_t nesting_of(const Printer *printer, IrValue label) {
    if (op_at(printer, label) == IR_IF)
        return 2;
    return falls_through(printer, label) ? 5 : 3;
}

static void open_construct(Printer *printer, IrOp op) {
    if (op == IR_IF)
        print_opening(printer, print_format(printer, "if %s {",
                                            print_argument(printer, printer->operands[0])));
    else if (op == IR_LOOP)
        print_line(printer, "loop {");
    else
        open_switch(printer, printer->at);
    wgsl_of(printer)->nesting += nesting_of(printer, printer->at);
    if (wgsl_of(printer)->nesting > MAX_NESTING)
        print_refuse(printer,
                     "control flow that is nested past its limit of 127 statements and blocks");
}

static void divide_construct(Printer *printer, IrOp op, IrValue label) {
    if (op == IR_CASE) {
        const char *test = printer->notes[printer->at].value.text;
        if (printer->at != label + 1)
            print_line(printer, "}");
        print_line(printer, "%s {", test ? test : case_selectors(printer, printer->at));
    } else if (op == IR_ELSE && print_drop_opening(printer)) {
        print_line(printer, "if !%s {",
                   print_operand(printer, ir_operand(printer->function, label, 0)));
    } else {
        print_opening(printer, op == IR_ELSE ? "} else {" : "continuing {");
    }
}

static void close_construct(Printer *printer, IrValue label) {
    if (!print_drop_opening(printer) && op_at(printer, label) != IR_IF)
        print_line(printer, "}"); // of the last case, or of the continuing region
    if (falls_through(printer, label))
        print_line(printer, "}");
    print_line(printer, "}");
    wgsl_of(printer)->nesting -= nesting_of(printer, label);
}

// Ends a continuing region. WGSL refuses a loop that it sees no way out of.
static void give_way_out(Printer *printer) {
    if (op_at(printer, printer->at + 2) == IR_UNREACHABLE)
        print_line(printer, "break if false;");
}

static void write_jump(Printer *printer, IrOp op, IrValue label) {
    IrValue target = printer->operands[0];
    const char *again = op == IR_REPEAT ? print_repeat(printer) : NULL;
    if (again)
        print_line(printer, "break if !%s;", again);
    else if (op == IR_REPEAT)
        give_way_out(printer);
    else if (op == IR_CONTINUE && target != label)
        print_line(printer, "continue;");
    else if (op == IR_EXIT && (target != label || op_at(printer, target) == IR_LOOP ||
                               falls_through(printer, target)))
        print_line(printer, "break;");
}

static void write_return(Printer *printer) {
    const IrType *type = printer->function->result;
    bool is_last = printer->at + 1 == printer->function->code.count;
    bool is_reached = printer->instruction->op == IR_RETURN;
    if (!is_reached && !is_last) {
        IrValue label = printer->outline[printer->at].label;
        if (op_at(printer, label) == IR_LOOP && printer->outline[label].end == printer->at + 1)
            give_way_out(printer);
        return;
    }
    if (wgsl_of(printer)->entry_result)
        print_line(printer, "return %s;", wgsl_of(printer)->entry_result);
    else if (type->kind != IR_TYPE_VOID && is_reached)
        print_line(printer, "return %s;", print_argument(printer, printer->operands[0]));
    else if (type->kind != IR_TYPE_VOID)
        print_line(printer, "return %s();", wgsl_type(printer, type));
    else if (!is_last)
        print_line(printer, "return;");
}

static void write_call(Printer *printer) {
    Text arguments = {.arena = printer->arena};
    for (uint32_t i = 0; i < printer->instruction->operand_count; i++) {
        IrValue argument = printer->operands[i];
        if (ir_op_of(printer->function, argument) == IR_ACCESS)
            wgsl_require(printer, FEATURE_POINTERS_TO_PARTS);
        print_list(printer, &arguments,
                   print_type_of(printer, argument)->kind == IR_TYPE_POINTER
                       ? print_format(printer, "&%s", wgsl_reference(printer, argument).text)
                       : print_argument(printer, argument));
    }
    const char *call =
        print_format(printer, "%s(%s)", wgsl_of(printer)->function_names[printer->instruction->imm],
                     text_finish(&arguments).data);
    if (printer->notes[printer->at].use_count > 0)
        print_define(printer, call, false);
    else
        print_line(printer, "%s;", call);
}

static void define_local(Printer *printer, IrValue pointer, const char *text) {
    Reference reference = {.type = print_type_of(printer, pointer)->element, .text = text};
    wgsl_define_reference(printer, pointer, reference);
}

static void write_variable(Printer *printer) {
    const char *name = print_local_name(printer, printer->instruction->imm);
    wgsl_declare(printer, name, printer->instruction->type->element, NULL, true);
    define_local(printer, printer->at, name);
}

static void write_barrier(Printer *printer) {
    uint32_t barrier = printer->instruction->imm;
    if (barrier & IR_BARRIER_RESOURCE_MEMORY)
        print_line(printer, "storageBarrier();");
    if ((barrier & IR_BARRIER_RESOURCE_MEMORY) && wgsl_of(printer)->shares_textures)
        print_line(printer, "textureBarrier();");
    if ((barrier & IR_BARRIER_GROUP_MEMORY) || !(barrier & IR_BARRIER_RESOURCE_MEMORY))
        print_line(printer, "workgroupBarrier();");
}

void wgsl_write_instruction(Printer *printer) {
    IrOp op = printer->instruction->op;
    IrValue label = printer->outline[printer->at].label;
    if (ir_op_effects(op) & IR_EFFECT_OPENS)
        open_construct(printer, op);
    else if (ir_op_effects(op) & IR_EFFECT_DIVIDES)
        divide_construct(printer, op, label);
    else if (op == IR_END)
        close_construct(printer, label);
    else if (ir_op_is(op, IR_CLASS_JUMP))
        write_jump(printer, op, label);
    else if (op == IR_RETURN || op == IR_UNREACHABLE)
        write_return(printer);
    else if (op == IR_CALL)
        write_call(printer);
    else if (op == IR_VARIABLE)
        write_variable(printer);
    else if (op == IR_BARRIER)
        write_barrier(printer);
    else if (op == IR_DISCARD)
        print_line(printer, "discard;");
    else if (printer->notes[printer->at].must_be_uniform)
        wgsl_write_uniform_read(printer);
    else if (ir_op_is(op, IR_CLASS_MEMORY | IR_CLASS_ATOMIC | IR_CLASS_BUFFER))
        wgsl_write_memory(printer);
    else if (ir_op_is(op, IR_CLASS_TEXTURE))
        wgsl_write_texture(printer);
    else if (ir_op_is(op, IR_CLASS_WAVE | IR_CLASS_QUAD))
        wgsl_write_wave(printer);
    else
        wgsl_write_operation(printer);
}

void wgsl_write_function(Printer *printer, const IrFunction *function) {
    print_begin_function(printer, function);
    printer->loc = function->loc;
    if (function->parameter_count > WGSL_MAX_PARAMETERS)
        print_refuse(printer, "a function with more than 255 parameters");
    const char *name = wgsl_of(printer)->function_names[function->id] =
        print_name(printer, function->name, "helper");
    Text parameters = {.arena = printer->arena};
    for (uint32_t i = 0; i < function->parameter_count; i++) {
        const IrParameter *parameter = &function->parameters[i];
        const char *own = print_local_name(printer, parameter->name);
        print_list(printer, &parameters,
                   print_format(printer, "%s: %s", own, wgsl_type(printer, parameter->type)));
        if (parameter->type->kind == IR_TYPE_POINTER)
            define_local(printer, i + 1, print_format(printer, "(*%s)", own));
        else
            print_define_name(printer, i + 1, own);
    }
    bool returns = function->result->kind != IR_TYPE_VOID;
    print_line(printer, "\nfn %s(%s)%s%s {", name, text_finish(&parameters).data,
               returns ? " -> " : "", returns ? wgsl_type(printer, function->result) : "");
    wgsl_check_barriers(printer);
    print_body(printer);
}

void wgsl_write_entry_point(Printer *printer, uint32_t index) {
    print_begin_function(printer, printer->module->entry_points.items[index]->function);
    wgsl_open_entry_point(printer, index);
    wgsl_check_barriers(printer);
    print_body(printer);
}
