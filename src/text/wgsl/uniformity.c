// Gets each barrier past WGSL's uniformity analysis, which no directive turns off, or refuses it.
//
// The graph has an edge from each instruction to what it depends on. A construct's label stands for
// the control flow inside it, and its `end` for the control flow that leaves its regions. Control
// is as it was before a construct once that ends, unless some jump in it goes further out. No
// barrier may reach an instruction whose value can differ between invocations.
//
// WGSL takes any read of writable memory to be such an instruction. But if all invocations read
// one place together, only a race could give them different values. So a barrier may reach such a
// read, which then goes through `workgroupUniformLoad`.
#include "text/wgsl/memory.h"

typedef struct Edge {
    IrValue to;
    const struct Edge *next;
} Edge;

typedef struct Node {
    const Edge *edges;
    IrValue before;   // of a label: the control flow around it
    IrValue furthest; // of a label: the outermost one that a jump inside goes to; 0 for a return
    bool is_seen;
} Node;

typedef struct Graph {
    Printer *printer;
    const IrFunction *function;
    const Outline *outline;
    Node *nodes;
} Graph;

static void add_edge(Graph *graph, IrValue from, IrValue to) {
    if (!ir_is_instruction(from) || !ir_is_instruction(to))
        return;
    Edge edge = {to, graph->nodes[from].edges};
    graph->nodes[from].edges = arena_copy(graph->printer->arena, &edge, sizeof edge);
}

static void add_terminator(Graph *graph, IrValue at, IrValue control) {
    const IrInstruction *jump = &graph->function->code.items[at];
    const IrValue *operands = ir_operands(graph->function, jump);
    IrValue label = graph->outline[at].label;
    for (uint32_t i = 1; i < jump->operand_count; i++) {
        IrValue merge = opt_merge_fed(graph->function, graph->outline, at, i);
        add_edge(graph, merge ? merge : label, operands[i]); // a repeat's condition feeds none
        add_edge(graph, merge, control);
    }
    if (!label)
        return;
    add_edge(graph, graph->outline[label].end, control);
    if (jump->op != IR_UNREACHABLE)
        graph->nodes[label].furthest =
            min_u32(graph->nodes[label].furthest, jump->op == IR_RETURN ? 0 : operands[0]);
}

// Returns the control flow that follows the instruction.
static IrValue add_instruction(Graph *graph, IrValue at, IrValue control) {
    const IrInstruction *instruction = &graph->function->code.items[at];
    const IrValue *operands = ir_operands(graph->function, instruction);
    uint32_t effects = ir_op_rows[instruction->op].effects;
    IrValue label = graph->outline[at].label;
    bool takes_control = instruction->op == IR_STORE || instruction->op == IR_CALL;
    if (instruction->op != IR_END)
        add_edge(graph, at, instruction->op == IR_RESULT ? IR_NONE : control);
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        add_edge(graph, at, operands[i]);
        if (takes_control && print_type_of(graph->printer, operands[i])->kind == IR_TYPE_POINTER)
            add_edge(graph, ir_root_pointer(graph->function, operands[i]), at);
    }
    if (effects & IR_EFFECT_TERMINATES)
        add_terminator(graph, at, control);
    if (effects & IR_EFFECT_OPENS) {
        graph->nodes[at].before = control;
        graph->nodes[at].furthest = at;
        if (instruction->op == IR_LOOP)
            add_edge(graph, at, graph->outline[at].end);
        return at;
    }
    if (instruction->op != IR_END)
        return effects & IR_EFFECT_DIVIDES ? label : control;
    Node *outer = &graph->nodes[graph->outline[label].label];
    outer->furthest = min_u32(outer->furthest, graph->nodes[label].furthest);
    return graph->nodes[label].furthest < label ? at : graph->nodes[label].before;
}

static bool varies(const Graph *graph, IrValue at) {
    const Printer *printer = graph->printer;
    const IrInstruction *instruction = &graph->function->code.items[at];
    if (instruction->op == IR_STORE)
        return false;
    if (instruction->op != IR_LOAD)
        return instruction->op == IR_ARGUMENT ||
               (ir_effects(printer->module, graph->function, instruction) &
                (IR_EFFECT_READS | IR_EFFECT_CONVERGENT));
    const IrGlobal *global =
        ir_root_global(printer->module, graph->function, ir_operand(graph->function, at, 0));
    if (!global)
        return false;
    IrSpace space = wgsl_space(printer, global);
    IrSystemValue value = global->io.system_value;
    if (space == IR_SPACE_INPUT)
        return (wgsl_global(printer, global)->uses & USE_IN_CALLEE) ||
               (value != IR_SV_GROUP_ID && value != IR_SV_GROUP_COUNT &&
                value != IR_SV_LANE_COUNT && value != IR_SV_WAVE_COUNT);
    return instruction->type->kind != IR_TYPE_RESOURCE &&
           (ir_space_has(space, IR_SPACE_IS_INTERNAL | IR_SPACE_IS_STAGE_IO) ||
            space == IR_SPACE_STORAGE);
}

// Whether the read is one that `workgroupUniformLoad` can do itself.
static bool is_direct(const Printer *printer, IrValue read) {
    const IrFunction *function = printer->function;
    IrValue pointer = ir_operand(function, read, 0);
    const IrGlobal *global = ir_root_global(printer->module, function, pointer);
    bool is_lane = ir_op_of(function, pointer) == IR_ACCESS &&
                   ir_is_lanes(print_type_of(printer, ir_operand(function, pointer, 0))->element);
    if (global->space != IR_SPACE_WORKGROUP || is_lane)
        return false;
    const Layout *layout = wgsl_global(printer, global)->layout;
    return layout && layout->is_plain;
}

static bool can_be_made_uniform(const Printer *printer, IrValue at) {
    const IrInstruction *read = &printer->function->code.items[at];
    if (read->op != IR_LOAD && read->op != IR_TEXEL_LOAD)
        return false;
    const IrGlobal *global =
        ir_root_global(printer->module, printer->function, ir_operand(printer->function, at, 0));
    if (!global || (global->space != IR_SPACE_WORKGROUP && global->space != IR_SPACE_HANDLE))
        return false;
    return ir_is_lanes(read->type) || is_direct(printer, at);
}

static void check_control(Graph *graph, IrValue barrier, IrValue control) {
    Printer *printer = graph->printer;
    Words stack = {0};
    vec_push(printer->arena, &stack, control);
    while (stack.count > 0) {
        IrValue at = vec_pop(&stack);
        if (!at || graph->nodes[at].is_seen)
            continue;
        graph->nodes[at].is_seen = true;
        printer->loc = graph->function->code.items[barrier].loc;
        printer->notes[at].must_be_uniform = varies(graph, at);
        if (printer->notes[at].must_be_uniform && !can_be_made_uniform(printer, at))
            print_refuse(printer,
                         "a barrier under a condition that may differ between invocations, as "
                         "one does that depends on a thread's id, a wave or an atomic operation");
        for (const Edge *edge = graph->nodes[at].edges; edge; edge = edge->next)
            vec_push(printer->arena, &stack, edge->to);
    }
}

static bool waits(const Printer *printer, IrValue at) {
    const IrInstruction *instruction = &printer->function->code.items[at];
    return instruction->op == IR_BARRIER ||
           (instruction->op == IR_CALL && wgsl_of(printer)->has_barriers[instruction->imm]);
}

void wgsl_check_barriers(Printer *printer) {
    const IrFunction *function = printer->function;
    bool *found = &wgsl_of(printer)->has_barriers[function->id];
    for (IrValue at = 1; at < function->code.count && !*found; at++)
        *found = waits(printer, at);
    if (!*found)
        return;
    Graph graph = {printer, function, printer->outline,
                   NEW_ARRAY(printer->arena, Node, function->code.count)};
    IrValue *controls = NEW_ARRAY(printer->arena, IrValue, function->code.count);
    for (IrValue at = 1; at < function->code.count; at++)
        controls[at] = add_instruction(&graph, at, controls[at - 1]);
    for (IrValue at = 1; at < function->code.count; at++)
        if (waits(printer, at))
            check_control(&graph, at, controls[at]);
}

// Every invocation puts each lane in one word of workgroup memory, and takes it back.
static const char *pass_through_workgroup(Printer *printer, const char *value) {
    Wgsl *wgsl = wgsl_of(printer);
    const IrType *type = printer->instruction->type;
    if (!wgsl->uniform_word) {
        wgsl->uniform_word = print_name(printer, 0, "uniform_word");
        print_append(printer, &wgsl->variables, "var<workgroup> %s: atomic<u32>;\n",
                     wgsl->uniform_word);
    }
    bool is_narrow = ir_scalar_bits(type->scalar) < 32; // so it travels as a float
    IrScalar carrier = is_narrow ? IR_F32 : type->scalar;
    Text lanes = {.arena = printer->arena};
    for (uint32_t i = 0; i < type->count; i++) {
        const char *lane = print_part(printer, value, type, i);
        lane = is_narrow ? print_format(printer, "f32(%s)", lane) : lane;
        print_line(printer, "atomicStore(&%s, %s);", wgsl->uniform_word,
                   wgsl_reinterpret(printer, lane, carrier, IR_U32));
        lane = print_format(printer, "workgroupUniformLoad(&%s)", wgsl->uniform_word);
        print_list(printer, &lanes,
                   wgsl_let(printer, wgsl_reinterpret(printer, lane, IR_U32, carrier)));
    }
    const char *whole = text_finish(&lanes).data;
    if (type->count > 1)
        whole = print_format(printer, "vec%u(%s)", type->count, whole);
    if (is_narrow)
        whole = print_format(printer, "%s(%s)", wgsl_type(printer, type), whole);
    return type->count > 1 || is_narrow ? wgsl_let(printer, whole) : whole;
}

void wgsl_write_uniform_read(Printer *printer) {
    const char *name;
    if (is_direct(printer, printer->at)) {
        const char *place = wgsl_reference(printer, printer->operands[0]).text;
        name = wgsl_let(printer, print_format(printer, "workgroupUniformLoad(&%s)", place));
    } else {
        if (printer->instruction->op == IR_LOAD)
            wgsl_write_memory(printer);
        else
            wgsl_write_texture(printer);
        name = pass_through_workgroup(printer, print_settled(printer, printer->at));
    }
    print_define_name(printer, printer->at, name);
}
