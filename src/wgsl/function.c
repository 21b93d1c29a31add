// Writes a function's statements. Each merge becomes a `var` that is declared before its construct
// and assigned by the jumps to it.
#include "wgsl/writer.h"

// Browsers count each statement and each block towards this.
enum { MAX_NESTING = 122 };

static const IrInstruction *instruction_at(const Writer *writer, IrValue at) {
    return &writer->function->code.items[at];
}

static void take_notes(Writer *writer, const IrFunction *function) {
    Note *notes = NEW_ARRAY(writer->arena, Note, function->code.count);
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
            if (!ir_is_instruction(operands[i]) ||
                (i > 0 && operands[i] == operands[i - 1] && instruction->op == IR_SHUFFLE))
                continue;
            Note *used = &notes[operands[i]];
            if (instruction->op == IR_DEBUG_VALUE) {
                if (!used->name)
                    used->name = writer->module->debug_variables.items[instruction->imm].name;
                continue;
            }
            used->use_count++;
            used->last_use = at;
        }
    }
    writer->function = function;
    writer->notes = notes;
    writer->outline = opt_outline(writer->job, function);
    writer->temporary_count = 0;
}

static void declare_merges(Writer *writer, IrValue bracket) {
    IrValue end = opt_skip_merges(writer->function, bracket);
    for (IrValue at = bracket + 1; at < end; at++) {
        const IrInstruction *merge = instruction_at(writer, at);
        IrValue initial = merge->op == IR_PARAMETER ? ir_operand(writer->function, at, 0) : IR_NONE;
        const char *name = wgsl_local_name(writer, writer->notes[at].name);
        if (initial && !ir_is_undefined(writer->module, initial))
            wgsl_line(writer, "var %s = %s;", name, wgsl_argument(writer, initial));
        else
            wgsl_line(writer, "var %s: %s;", name, wgsl_type(writer, merge->type));
        writer->notes[at].value = (Value){.text = name, .is_cheap = true};
    }
}

static const char *case_selectors(Writer *writer, IrValue at) {
    const IrInstruction *instruction = instruction_at(writer, at);
    Text list = {.arena = writer->arena};
    for (uint32_t i = 0; i < instruction->operand_count; i++)
        wgsl_list(writer, &list, wgsl_constant(writer, ir_operand(writer->function, at, i)).text);
    if (instruction->imm)
        wgsl_list(writer, &list, "default");
    return wgsl_format(writer, instruction->operand_count ? "case %s" : "%s",
                       text_finish(&list).data);
}

// WGSL's cases do not fall through. Where one must, a first switch numbers the case to enter, and
// each case then runs if its number is that or greater, until one breaks.
static void open_switch(Writer *writer, IrValue label) {
    const Outline *outline = writer->outline;
    bool falls = false;
    for (IrValue at = label + 1; at != outline[label].end; at = outline[at].next)
        falls |= instruction_at(writer, at - 1)->op == IR_FALLTHROUGH;
    const char *selector = wgsl_argument(writer, writer->operands[0]);
    if (!falls) {
        wgsl_line(writer, "switch %s {", selector);
        return;
    }
    const char *first = wgsl_local_name(writer, 0);
    wgsl_line(writer, "var %s: u32;", first);
    wgsl_line(writer, "switch %s {", selector);
    uint32_t number = 0;
    for (IrValue at = label + 1; at != outline[label].end; at = outline[at].next)
        wgsl_line(writer, "%s { %s = %u; }", case_selectors(writer, at), first, number++);
    wgsl_line(writer, "}");
    wgsl_line(writer, "switch 0 {");
    wgsl_line(writer, "default {");
    writer->notes[label].value.text = first;
}

static uint32_t nesting_of(const Writer *writer, IrValue label) {
    IrOp op = instruction_at(writer, label)->op;
    if (op == IR_SWITCH)
        return writer->notes[label].value.text ? 5 : 3;
    return op == IR_LOOP ? 3 : 2;
}

static void open_construct(Writer *writer) {
    IrValue label = writer->at;
    for (IrValue at = label; at != writer->outline[label].end; at = writer->outline[at].next)
        declare_merges(writer, at);
    declare_merges(writer, writer->outline[label].end);
    writer->notes[label].position = (uint32_t)writer->code.length;
    if (writer->instruction->op == IR_IF)
        wgsl_line(writer, "if %s {", wgsl_argument(writer, writer->operands[0]));
    else if (writer->instruction->op == IR_LOOP)
        wgsl_line(writer, "loop {");
    else
        open_switch(writer, label);
    writer->nesting += nesting_of(writer, label);
    if (writer->nesting > MAX_NESTING)
        wgsl_refuse(writer,
                    "control flow that is nested past its limit of 127 statements and blocks");
}

// If the region that is open has no statement, takes back the line that opened it.
static bool retract_empty(Writer *writer, const Note *construct) {
    if (writer->code.data[writer->code.length - 2] != '{')
        return false;
    writer->code.length = construct->position;
    return true;
}

static void divide_construct(Writer *writer) {
    IrValue label = writer->outline[writer->at].label;
    Note *construct = &writer->notes[label];
    if (writer->instruction->op == IR_CASE) {
        if (construct->case_count++ > 0)
            wgsl_line(writer, "}");
        if (construct->value.text)
            wgsl_line(writer, "if %s <= %u {", construct->value.text, construct->case_count - 1);
        else
            wgsl_line(writer, "%s {", case_selectors(writer, writer->at));
    } else if (writer->instruction->op == IR_ELSE && retract_empty(writer, construct)) {
        writer->indent--;
        wgsl_line(writer, "if !%s {", wgsl_operand(writer, ir_operand(writer->function, label, 0)));
        construct->position = 0;
    } else {
        construct->position = (uint32_t)writer->code.length;
        wgsl_line(writer, writer->instruction->op == IR_ELSE ? "} else {" : "continuing {");
    }
}

static void close_construct(Writer *writer) {
    IrValue label = writer->outline[writer->at].label;
    const Note *construct = &writer->notes[label];
    IrOp op = instruction_at(writer, label)->op;
    bool is_retracted = op != IR_SWITCH && construct->position && retract_empty(writer, construct);
    if (op == IR_LOOP && is_retracted)
        writer->indent--;
    else if (op != IR_IF)
        wgsl_line(writer, "}");
    if (op == IR_SWITCH && construct->value.text)
        wgsl_line(writer, "}");
    wgsl_line(writer, "}");
    writer->nesting -= nesting_of(writer, label);
}

// The merge that an operand of the jump must be assigned to, if any.
static const char *merge_fed(Writer *writer, uint32_t index) {
    IrValue merge = opt_merge_fed(writer->function, writer->outline, writer->at, index);
    IrValue value = writer->operands[index];
    return merge == value || ir_is_undefined(writer->module, value)
               ? NULL
               : writer->notes[merge].value.text;
}

static void assign_merges(Writer *writer, uint32_t first) {
    for (uint32_t i = first; i < writer->instruction->operand_count; i++)
        if (merge_fed(writer, i))
            wgsl_line(writer, "%s = %s;", merge_fed(writer, i),
                      wgsl_argument(writer, writer->operands[i]));
}

static void write_jump(Writer *writer) {
    IrValue target = writer->operands[0];
    bool is_last = writer->outline[writer->at].label == target;
    IrOp op = writer->instruction->op, construct = instruction_at(writer, target)->op;
    assign_merges(writer, 1);
    if (op == IR_CONTINUE && !is_last)
        wgsl_line(writer, "continue;");
    if (op == IR_EXIT && (!is_last || construct == IR_LOOP || writer->notes[target].value.text))
        wgsl_line(writer, "break;");
}

// Ends a continuing region. WGSL refuses a loop that it sees no way out of.
static void give_way_out(Writer *writer) {
    if (instruction_at(writer, writer->at + 2)->op == IR_UNREACHABLE)
        wgsl_line(writer, "break if false;");
}

// The parameters change all at once, so whatever might read one is evaluated before any does.
static void write_repeat(Writer *writer) {
    enum { FIRST = 2 };
    const IrValue *operands = writer->operands;
    uint32_t count = writer->instruction->imm;
    uint64_t always = 0;
    ir_scalar_constant(writer->module, operands[1], &always);
    const char *condition = always ? NULL : wgsl_runtime(writer, operands[1]);
    const char **values = NEW_ARRAY(writer->arena, const char *, count);
    bool is_first = true;
    for (uint32_t i = 0; i < count; i++) {
        if (!merge_fed(writer, FIRST + i))
            continue;
        IrValue value = operands[FIRST + i];
        IrOp op = ir_op_of(writer->function, value);
        bool is_safe = is_first || op == IR_NOTHING || op == IR_RESULT ||
                       (op == IR_PARAMETER && writer->outline[value].next != operands[0]);
        values[i] = is_safe ? wgsl_argument(writer, value) : wgsl_runtime(writer, value);
        is_first = false;
    }
    assign_merges(writer, FIRST + count);
    for (uint32_t i = 0; i < count; i++)
        if (values[i])
            wgsl_line(writer, "%s = %s;", merge_fed(writer, FIRST + i), values[i]);
    if (condition)
        wgsl_line(writer, "break if !%s;", condition);
    else
        give_way_out(writer);
}

static void write_return(Writer *writer) {
    const IrType *type = writer->function->result;
    bool is_last = writer->at + 1 == writer->function->code.count;
    bool is_reached = writer->instruction->op == IR_RETURN;
    if (!is_reached && !is_last) {
        IrValue label = writer->outline[writer->at].label;
        if (instruction_at(writer, label)->op == IR_LOOP &&
            writer->outline[label].end == writer->at + 1)
            give_way_out(writer);
        return;
    }
    if (writer->entry_result)
        wgsl_line(writer, "return %s;", writer->entry_result);
    else if (type->kind != IR_TYPE_VOID && is_reached)
        wgsl_line(writer, "return %s;", wgsl_argument(writer, writer->operands[0]));
    else if (type->kind != IR_TYPE_VOID)
        wgsl_line(writer, "return %s();", wgsl_type(writer, type));
    else if (!is_last)
        wgsl_line(writer, "return;");
}

static void write_call(Writer *writer) {
    Text arguments = {.arena = writer->arena};
    for (uint32_t i = 0; i < writer->instruction->operand_count; i++) {
        IrValue argument = writer->operands[i];
        if (ir_op_of(writer->function, argument) == IR_ACCESS)
            wgsl_require(writer, FEATURE_POINTERS_TO_PARTS);
        wgsl_list(writer, &arguments,
                  wgsl_type_of(writer, argument)->kind == IR_TYPE_POINTER
                      ? wgsl_format(writer, "&%s", wgsl_place(writer, argument).text)
                      : wgsl_argument(writer, argument));
    }
    const char *call =
        wgsl_format(writer, "%s(%s)", writer->function_names[writer->instruction->imm],
                    text_finish(&arguments).data);
    if (writer->notes[writer->at].use_count > 0)
        wgsl_define(writer, call, false);
    else
        wgsl_line(writer, "%s;", call);
}

static void define_local_place(Writer *writer, IrValue pointer, const char *text) {
    Place place = {.type = instruction_at(writer, pointer)->type->element, .text = text};
    wgsl_define_place(writer, pointer, place);
}

static void write_variable(Writer *writer) {
    const char *name = wgsl_local_name(writer, writer->instruction->imm);
    wgsl_line(writer, "var %s: %s;", name, wgsl_type(writer, writer->instruction->type->element));
    define_local_place(writer, writer->at, name);
}

static void write_barrier(Writer *writer) {
    uint32_t barrier = writer->instruction->imm;
    if (barrier & IR_BARRIER_RESOURCE_MEMORY)
        wgsl_line(writer, "storageBarrier();");
    if ((barrier & IR_BARRIER_RESOURCE_MEMORY) && writer->shares_textures)
        wgsl_line(writer, "textureBarrier();");
    if ((barrier & IR_BARRIER_GROUP_MEMORY) || !(barrier & IR_BARRIER_RESOURCE_MEMORY))
        wgsl_line(writer, "workgroupBarrier();");
}

static void write_instruction(Writer *writer) {
    IrOp op = writer->instruction->op;
    uint32_t effects = ir_op_rows[op].effects;
    if (effects & (IR_EFFECT_MERGES | IR_EFFECT_ANNOTATES))
        return;
    writer->notes[writer->at].value.is_constant = true;
    if (effects & IR_EFFECT_OPENS)
        open_construct(writer);
    else if (effects & IR_EFFECT_DIVIDES)
        divide_construct(writer);
    else if (op == IR_END)
        close_construct(writer);
    else if (op == IR_REPEAT)
        write_repeat(writer);
    else if (op >= IR_EXIT && op <= IR_FALLTHROUGH)
        write_jump(writer);
    else if (op == IR_RETURN || op == IR_UNREACHABLE)
        write_return(writer);
    else if (op == IR_CALL)
        write_call(writer);
    else if (op == IR_VARIABLE)
        write_variable(writer);
    else if (op == IR_BARRIER)
        write_barrier(writer);
    else if (op == IR_DISCARD)
        wgsl_line(writer, "discard;");
    else if ((op >= IR_ACCESS && op <= IR_COMPARE_EXCHANGE) ||
             (op >= IR_CONTENTS && op <= IR_COUNTER_ADD))
        wgsl_write_memory(writer);
    else if (op >= IR_SAMPLE && op <= IR_WRITE_FEEDBACK)
        wgsl_write_texture(writer);
    else if (op >= IR_WAVE_IS_FIRST && op <= IR_QUAD_ALL)
        wgsl_write_wave(writer);
    else
        wgsl_write_operation(writer);
}

static void write_body(Writer *writer) {
    wgsl_check_barriers(writer);
    for (writer->at = 1; writer->at < writer->function->code.count; writer->at++) {
        writer->instruction = instruction_at(writer, writer->at);
        writer->operands = ir_operands(writer->function, writer->instruction);
        writer->loc = writer->instruction->loc;
        write_instruction(writer);
    }
    wgsl_line(writer, "}");
}

void wgsl_write_function(Writer *writer, const IrFunction *function) {
    take_notes(writer, function);
    writer->loc = function->loc;
    if (function->parameter_count > WGSL_MAX_PARAMETERS)
        wgsl_refuse(writer, "a function with more than 255 parameters");
    const char *name = writer->function_names[function->id] =
        wgsl_name(writer, function->name, "helper");
    Text parameters = {.arena = writer->arena};
    for (uint32_t i = 0; i < function->parameter_count; i++) {
        const IrParameter *parameter = &function->parameters[i];
        const char *own = wgsl_local_name(writer, parameter->name);
        wgsl_list(writer, &parameters,
                  wgsl_format(writer, "%s: %s", own, wgsl_type(writer, parameter->type)));
        if (parameter->type->kind == IR_TYPE_POINTER)
            define_local_place(writer, i + 1, wgsl_format(writer, "(*%s)", own));
        else
            wgsl_define_name(writer, i + 1, own);
    }
    bool returns = function->result->kind != IR_TYPE_VOID;
    wgsl_line(writer, "\nfn %s(%s)%s%s {", name, text_finish(&parameters).data,
              returns ? " -> " : "", returns ? wgsl_type(writer, function->result) : "");
    write_body(writer);
}

void wgsl_write_entry_point(Writer *writer, uint32_t index) {
    writer->entry = writer->module->entry_points.items[index];
    take_notes(writer, writer->entry->function);
    wgsl_open_entry_point(writer, index);
    write_body(writer);
}
