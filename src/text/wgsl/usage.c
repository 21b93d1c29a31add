// Finds the functions and globals that each entry point reaches, and how each global is used. It
// refuses what WGSL does not allow in the entry point's stage.
#include "text/wgsl/globals.h"
#include "text/wgsl/write.h"

// Entry points may share any amount, so the sum of what they reach is not bounded by the code.
enum { MAX_STEPS = 1 << 23 };

// A function is scanned once for each kind of entry point that reaches it, not for each of those.
typedef struct Summary {
    Words references; // the globals that it uses, and the ids of the functions that it calls
    Words reached;    // the globals that it and its callees use, if they are few
    bool reaches_many;
    uint32_t checked;               // a bit for each kind
    const IrEntryPoint *last_entry; // that visited it
} Summary;

typedef struct Search {
    Printer *printer;
    const IrEntryPoint *entry;
    uint32_t index; // of the entry point
    uint32_t kind;  // its stage's bit, or another if it has square quads
    uint32_t steps;
    Summary *summaries;
} Search;

// From shader model 6.6 a quad of such a group is a square of threads; in WGSL it is a run.
static bool has_square_quads(const IrModule *module, const IrEntryPoint *entry) {
    return entry->stage == STAGE_COMPUTE && module->options->shader_model >= 66 &&
           entry->thread_count[0] > 2 && entry->thread_count[1] > 1;
}

// Lists are filled one at a time, so a global is in this one only if it was the last that it
// joined.
static void add_once(Printer *printer, Words *list, IrValue global) {
    Global *info = wgsl_global(printer, ir_global(printer->module, global));
    if (info->last_list != list)
        vec_push(printer->arena, list, global);
    info->last_list = list;
}

static void add_use(Search *search, IrValue value, uint32_t use) {
    Printer *printer = search->printer;
    const IrFunction *function = printer->function;
    const IrGlobal *global = ir_root_global(printer->module, function, value);
    if (!global)
        return;
    Global *info = wgsl_global(printer, global);
    info->uses |= use | USE_ANY | (function == search->entry->function ? 0 : USE_IN_CALLEE);
    add_once(printer, &search->summaries[function->id].references, global->value);
    if (global->space == IR_SPACE_HANDLE && global->type->kind == IR_TYPE_ARRAY)
        print_refuse(printer,
                     "an array of resources, '%s', that has no size, or more than %d elements",
                     atom_text(&printer->job->atoms, global->name), WGSL_MAX_BINDINGS);
}

static void mark_atomic(Search *search, IrValue pointer) {
    Printer *printer = search->printer;
    const IrFunction *function = printer->function;
    const IrGlobal *global = ir_root_global(printer->module, function, pointer);
    IrSpace space = print_type_of(printer, pointer)->space;
    if (space == IR_SPACE_TEXEL)
        print_refuse(printer, "atomic operations on textures");
    if (!global || (space != IR_SPACE_STORAGE && space != IR_SPACE_WORKGROUP))
        print_refuse(printer, "atomic operations outside storage buffers and workgroup memory");
    add_use(search, pointer, USE_ATOMIC | USE_WRITTEN);
    const IrType *structure = NULL;
    uint64_t member = 0;
    for (; !structure && ir_op_of(function, pointer) == IR_ACCESS;
         pointer = ir_operand(function, pointer, 0)) {
        const IrType *whole = print_type_of(printer, ir_operand(function, pointer, 0))->element;
        if (whole->kind == IR_TYPE_STRUCT &&
            ir_scalar_constant(printer->module, ir_operand(function, pointer, 1), &member))
            structure = whole;
    }
    map_put(printer->arena, &wgsl_of(printer)->atomics,
            wgsl_atomic_key(global, structure, (uint32_t)member), 1);
}

static void check_instruction(Search *search, const IrInstruction *instruction) {
    Printer *printer = search->printer;
    IrOp op = instruction->op;
    Stage stage = search->entry->stage;
    IrEffects effects = ir_effects(printer->module, printer->function, instruction);
    if ((effects & IR_EFFECT_DERIVES) && stage != STAGE_PIXEL)
        print_refuse(printer,
                     "derivatives, or sampling that needs them, outside a fragment shader");
    if (effects & IR_EFFECT_DERIVES)
        wgsl_require(printer, FEATURE_DERIVATIVES);
    if (ir_op_is(op, IR_CLASS_WAVE | IR_CLASS_QUAD) && stage == STAGE_VERTEX)
        print_refuse(printer, "subgroup operations in a vertex shader");
    if (ir_op_is(op, IR_CLASS_QUAD) && has_square_quads(printer->module, search->entry))
        print_refuse(printer, "quads of 2 by 2 threads in a group that is more than 2 wide");
    if (op == IR_DOT4_ADD_PACKED)
        wgsl_require(printer, FEATURE_PACKED_DOT);
    if (op == IR_BARRIER && stage != STAGE_COMPUTE)
        print_refuse(printer, "barriers outside a compute shader");
    const IrType *held = op == IR_VARIABLE ? instruction->type->element : instruction->type;
    if (ir_is_aggregate(held))
        wgsl_check_limits(printer, held, IR_SPACE_FUNCTION);
    if (!ir_is_lanes(instruction->type))
        return;
    wgsl_type(printer, instruction->type);
    bool only_carries =
        op == IR_CONVERT || op == IR_BITCAST || op == IR_CONSTRUCT || op == IR_EXTRACT;
    if (!only_carries)
        wgsl_check_scalar(printer, instruction->type->scalar);
}

static void note_uses(Search *search, const IrInstruction *instruction) {
    const IrValue *operands = ir_operands(search->printer->function, instruction);
    Summary *summary = &search->summaries[search->printer->function->id];
    if (instruction->op == IR_CALL)
        vec_push(search->printer->arena, &summary->references, instruction->imm);
    switch (instruction->op) {
    case IR_STORE:
    case IR_TEXEL_STORE:
        add_use(search, operands[0], USE_WRITTEN);
        break;
    case IR_TEXEL_LOAD:
        add_use(search, operands[0], USE_READ);
        break;
    case IR_ATOMIC:
    case IR_COMPARE_EXCHANGE:
        mark_atomic(search, operands[0]);
        break;
    case IR_COUNTER_ADD:
        add_use(search, operands[0], USE_COUNTER);
        break;
    case IR_SAMPLE:
    case IR_GATHER:
        for (uint32_t i = IR_SAMPLE_TEXTURE; i <= IR_SAMPLE_SAMPLER; i++)
            add_use(search, operands[i],
                    operands[IR_SAMPLE_REFERENCE] ? USE_COMPARED : USE_SAMPLED);
        break;
    default:
        for (uint32_t i = 0; i < instruction->operand_count; i++)
            if (ir_is_global(operands[i]))
                add_use(search, operands[i], 0);
    }
}

static void scan(Search *search, const IrFunction *function, Summary *summary) {
    Printer *printer = search->printer;
    printer->function = function;
    for (IrValue at = 1; at < function->code.count; at++) {
        const IrInstruction *instruction = &function->code.items[at];
        printer->loc = instruction->loc;
        check_instruction(search, instruction);
        if (instruction->op == IR_CALL &&
            printer->module->functions.items[instruction->imm]->code.count == 0)
            print_refuse(printer, "a call to a function that has no body");
        if (!summary->checked)
            note_uses(search, instruction);
    }
    summary->checked |= search->kind;
}

static void reach_global(Search *search, uint32_t index) {
    Printer *printer = search->printer;
    Global *info = &wgsl_of(printer)->globals[index];
    if (info->last_entry != search->entry)
        vec_push(printer->arena, &wgsl_of(printer)->entry_globals[search->index], index);
    info->last_entry = search->entry;
    info->entry_mask |= UINT64_C(1) << search->index % ENTRY_MASK_BITS;
}

// Lets later entry points skip the function's callees.
static void flatten(Search *search, Summary *summary) {
    enum { FEW = 64 };
    for (uint32_t i = 0; i < summary->references.count && !summary->reaches_many; i++) {
        uint32_t reference = summary->references.items[i];
        const Summary *callee = ir_is_global(reference) ? NULL : &search->summaries[reference];
        if (!callee)
            add_once(search->printer, &summary->reached, reference);
        for (uint32_t j = 0; callee && j < callee->reached.count; j++)
            add_once(search->printer, &summary->reached, callee->reached.items[j]);
        summary->reaches_many = summary->reached.count > FEW || (callee && callee->reaches_many);
    }
}

static void visit(Search *search, const IrFunction *function) {
    Printer *printer = search->printer;
    Summary *summary = &search->summaries[function->id];
    bool is_new = !summary->last_entry;
    if (summary->last_entry == search->entry)
        return;
    summary->last_entry = search->entry;
    const Words *references = &summary->references;
    if (!(summary->checked & search->kind))
        scan(search, function, summary);
    else if (!summary->reaches_many)
        references = &summary->reached;
    search->steps += is_new ? 0 : 1 + references->count;
    if (search->steps > MAX_STEPS)
        job_fatal(printer->job, search->entry->loc,
                  "the calls and globals that entry points share pass the limit of %d", MAX_STEPS);
    job_descend(printer->job, function->loc);
    for (uint32_t i = 0; i < references->count; i++) {
        if (ir_is_global(references->items[i]))
            reach_global(search, ir_value_index(references->items[i]));
        else
            visit(search, printer->module->functions.items[references->items[i]]);
    }
    job_ascend(printer->job);
    if (is_new && function != search->entry->function) {
        vec_push(printer->arena, &wgsl_of(printer)->callees, function->id);
        flatten(search, summary);
    }
}

void wgsl_find_uses(Printer *printer) {
    const IrModule *module = printer->module;
    Search search = {.printer = printer,
                     .summaries = NEW_ARRAY(printer->arena, Summary, module->functions.count)};
    for (uint32_t i = 0; i < module->entry_points.count; i++) {
        search.entry = module->entry_points.items[i];
        search.index = i;
        wgsl_of(printer)->has_other_stages |= search.entry->stage != STAGE_VERTEX;
        search.kind =
            1U << (has_square_quads(module, search.entry) ? STAGE_COUNT : search.entry->stage);
        visit(&search, search.entry->function);
    }
}
