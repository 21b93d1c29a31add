// Follows each NonUniformResourceIndex forwards, through arithmetic, merges, an invocation's own
// memory and the calls that survive, to the resources that it picks, and flags the accesses to
// them.
#include "opt/motion.h"
#include "opt/spread.h"

// The nodes are none, the globals, and then each function's instructions. A function's placeholder
// stands for its result.
typedef struct Tracer {
    const IrModule *module;
    Spread spread;
    uint32_t *first_nodes; // by function id
} Tracer;

static uint32_t node_of(const Tracer *tracer, const IrFunction *function, IrValue value) {
    if (ir_is_global(value))
        return 1 + ir_value_index(value);
    return ir_is_instruction(value) ? tracer->first_nodes[function->id] + value : 0;
}

static bool is_own_memory(const IrType *type) {
    return type->kind == IR_TYPE_POINTER && ir_space_has(type->space, IR_SPACE_IS_OWN);
}

// The node of the variable that a pointer leads into, or 0 if others can see that memory.
static uint32_t memory_node(const Tracer *tracer, const IrFunction *function, IrValue pointer) {
    if (!is_own_memory(ir_value_type(tracer->module, function, pointer)))
        return 0;
    return node_of(tracer, function, ir_root_pointer(function, pointer));
}

static void link_call(Tracer *tracer, const IrFunction *function, IrValue call) {
    const IrFunction *callee = tracer->module->functions.items[function->code.items[call].imm];
    if (callee->code.count == 0)
        return;
    uint32_t first = tracer->first_nodes[callee->id];
    spread_link(&tracer->spread, first, node_of(tracer, function, call));
    for (uint32_t i = 0; i < callee->parameter_count; i++) {
        IrValue argument = ir_operand(function, call, i);
        spread_link(&tracer->spread, node_of(tracer, function, argument), first + 1 + i);
        spread_link(&tracer->spread, first + 1 + i, memory_node(tracer, function, argument));
    }
}

// The node that operand `index` of the instruction flows into, or 0.
static uint32_t receiver_of(const Tracer *tracer, const IrFunction *function,
                            const Outline *outline, IrValue at, uint32_t index) {
    IrOp op = function->code.items[at].op;
    if (op == IR_PARAMETER || op == IR_LOAD || ir_op_is(op, IR_CLASSES_VALUE) ||
        (op == IR_ACCESS && is_own_memory(function->code.items[at].type)))
        return node_of(tracer, function, at);
    if (op == IR_STORE)
        return memory_node(tracer, function, ir_operand(function, at, 0));
    if (op == IR_RETURN)
        return tracer->first_nodes[function->id];
    return node_of(tracer, function, opt_merge_fed(function, outline, at, index));
}

static void link_function(Tracer *tracer, const IrFunction *function) {
    const Outline *outline = opt_outline(tracer->module->job, function);
    for (IrValue at = 1; at < function->code.count; at++) {
        const IrInstruction *instruction = &function->code.items[at];
        if (instruction->op == IR_NON_UNIFORM)
            spread_mark(&tracer->spread, node_of(tracer, function, at));
        if (instruction->op == IR_CALL)
            link_call(tracer, function, at);
        for (uint32_t i = 0; i < instruction->operand_count; i++) {
            uint32_t source = node_of(tracer, function, ir_operand(function, at, i));
            if (source != 0)
                spread_link(&tracer->spread, source, receiver_of(tracer, function, outline, at, i));
        }
    }
}

static bool goes_through_handle(IrOp op) {
    return op == IR_TEXEL_POINTER ||
           (ir_op_is(op, IR_CLASS_MEMORY | IR_CLASS_ATOMIC | IR_CLASS_BUFFER) && op != IR_VARIABLE);
}

// `varies` says of each instruction whether it is computed from a marker.
static void flag_accesses(IrFunction *function, const bool *varies) {
    IrInstruction *code = function->code.items;
    for (IrValue at = 1; at < function->code.count; at++) {
        if (!goes_through_handle(code[at].op))
            continue;
        const IrValue *operands = ir_operands(function, &code[at]);
        IrValue base = operands[0];
        if (ir_op_of(function, base) == IR_NON_UNIFORM)
            base = ir_operand(function, base, 0);
        bool is_picked = code[at].op == IR_ACCESS && code[at].type->space == IR_SPACE_HANDLE &&
                         ir_is_instruction(operands[1]) && varies[operands[1]];
        if (is_picked || (ir_is_instruction(base) && (code[base].flags & IR_FLAG_NON_UNIFORM)))
            code[at].flags |= IR_FLAG_NON_UNIFORM;
    }
}

static bool has_markers(const IrFunction *function) {
    return opt_uses_op(function, IR_NON_UNIFORM);
}

static void drop_markers(Optimiser *optimiser, IrFunction *function) {
    IrValue *places = NEW_ARRAY(&optimiser->job->scratch, IrValue, function->code.count);
    for (IrValue at = 1; at < function->code.count; at++) {
        const IrInstruction *instruction = &function->code.items[at];
        IrValue *operands = function->operands.items + instruction->first_operand;
        for (uint32_t i = 0; i < instruction->operand_count; i++)
            if (ir_op_of(function, operands[i]) == IR_NON_UNIFORM)
                operands[i] = ir_operand(function, operands[i], 0);
        places[at] = instruction->op == IR_NON_UNIFORM ? OPT_NOWHERE : IR_NONE;
    }
    opt_move_code(optimiser, function, places);
}

void opt_mark_non_uniform(Optimiser *optimiser) {
    IrModule *module = optimiser->module;
    IrFunction **functions = module->functions.items;
    uint32_t count = module->functions.count;
    bool has_any = false;
    for (uint32_t i = 0; i < count && !has_any; i++)
        has_any = has_markers(functions[i]);
    if (!has_any)
        return;

    Arena *scratch = &optimiser->job->scratch;
    ArenaMark mark = arena_mark(scratch);
    Tracer tracer = {.module = module, .first_nodes = NEW_ARRAY(scratch, uint32_t, count)};
    uint32_t node_count = 1 + module->globals.count;
    for (uint32_t i = 0; i < count; i++) {
        tracer.first_nodes[i] = node_count;
        node_count += functions[i]->code.count;
    }
    tracer.spread = spread_start(scratch, node_count);
    for (uint32_t i = 0; i < count; i++)
        if (functions[i]->code.count > 0)
            link_function(&tracer, functions[i]);
    while (spread_next(&tracer.spread))
        continue;
    for (uint32_t i = 0; i < count; i++)
        flag_accesses(functions[i], tracer.spread.is_marked + tracer.first_nodes[i]);
    for (uint32_t i = 0; i < count; i++)
        if (has_markers(functions[i]))
            drop_markers(optimiser, functions[i]);
    arena_rewind(scratch, mark);
}
