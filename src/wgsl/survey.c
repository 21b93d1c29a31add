// Finds the functions and globals that each entry point reaches, and how each global is used. It
// refuses what WGSL does not allow in the entry point's stage.
#include "wgsl/writer.h"

// Entry points may share any amount, so the sum of what they reach is not bounded by the code.
enum { MAX_STEPS = 1 << 23 };

// A function is scanned once for each kind of entry point that reaches it, not for each of those.
typedef struct Summary {
    Words references; // the globals that it uses, and the ids of the functions that it calls
    Words reached;    // the globals that it and its callees use, if they are few
    bool reaches_many;
    uint32_t checked;    // a bit for each kind
    uint32_t visited_by; // one more than the index of an entry point
} Summary;

typedef struct Survey {
    Writer *writer;
    const IrEntryPoint *entry;
    uint32_t number; // one more than the entry point's index
    uint32_t kind;   // its stage's bit, or another if it has square quads
    uint32_t steps;
    Summary *summaries;
} Survey;

// From shader model 6.6 a quad of such a group is a square of threads; in WGSL it is a run.
static bool has_square_quads(const IrModule *module, const IrEntryPoint *entry) {
    return entry->stage == STAGE_COMPUTE && module->options->shader_model >= 66 &&
           entry->thread_count[0] > 2 && entry->thread_count[1] > 1;
}

static void add_use(Survey *survey, IrValue value, uint32_t use) {
    Writer *writer = survey->writer;
    const IrFunction *function = writer->function;
    const IrGlobal *global = ir_root_global(writer->module, function, value);
    if (!global)
        return;
    Global *info = wgsl_global(writer, global);
    info->uses |= use | USE_ANY | (function == survey->entry->function ? 0 : USE_IN_CALLEE);
    if (info->listed_by != function->id + 1)
        vec_push(writer->arena, &survey->summaries[function->id].references, global->value);
    info->listed_by = function->id + 1;
    if (global->space == IR_SPACE_HANDLE && global->type->kind == IR_TYPE_ARRAY)
        wgsl_refuse(writer, wgsl_format(writer, "an array of resources, such as '%s'",
                                        atom_text(&writer->job->atoms, global->name)));
}

static void mark_atomic(Survey *survey, IrValue pointer) {
    Writer *writer = survey->writer;
    const IrFunction *function = writer->function;
    const IrGlobal *global = ir_root_global(writer->module, function, pointer);
    IrSpace space = wgsl_type_of(writer, pointer)->space;
    if (space == IR_SPACE_TEXEL)
        wgsl_refuse(writer, "atomic operations on textures and texel buffers");
    if (!global || (space != IR_SPACE_STORAGE && space != IR_SPACE_WORKGROUP))
        wgsl_refuse(writer, "atomic operations outside storage buffers and workgroup memory");
    add_use(survey, pointer, USE_ATOMIC | USE_WRITTEN);
    const IrType *structure = NULL;
    uint64_t member = 0;
    for (; !structure && ir_op_of(function, pointer) == IR_ACCESS;
         pointer = ir_operand(function, pointer, 0)) {
        const IrType *whole = wgsl_type_of(writer, ir_operand(function, pointer, 0))->element;
        if (whole->kind == IR_TYPE_STRUCT &&
            ir_scalar_constant(writer->module, ir_operand(function, pointer, 1), &member))
            structure = whole;
    }
    map_put(writer->arena, &writer->atomics, wgsl_atomic_key(global, structure, (uint32_t)member),
            1);
}

static void check_instruction(Survey *survey, const IrInstruction *instruction) {
    Writer *writer = survey->writer;
    IrOp op = instruction->op;
    Stage stage = survey->entry->stage;
    IrEffects effects = ir_effects(writer->module, writer->function, instruction);
    if ((effects & IR_EFFECT_DERIVES) && stage != STAGE_PIXEL)
        wgsl_refuse(writer, "derivatives, or sampling that needs them, outside a fragment shader");
    if (effects & IR_EFFECT_DERIVES)
        wgsl_require(writer, FEATURE_DERIVATIVES);
    if (op >= IR_WAVE_IS_FIRST && op <= IR_QUAD_ALL && stage == STAGE_VERTEX)
        wgsl_refuse(writer, "subgroup operations in a vertex shader");
    if (op >= IR_QUAD_SWAP && op <= IR_QUAD_ALL && has_square_quads(writer->module, survey->entry))
        wgsl_refuse(writer, "quads of 2 by 2 threads in a group that is more than 2 wide");
    if (op == IR_DOT4_ADD_PACKED)
        wgsl_require(writer, FEATURE_PACKED_DOT);
    if (op == IR_BARRIER && stage != STAGE_COMPUTE)
        wgsl_refuse(writer, "barriers outside a compute shader");
    const IrType *held = op == IR_VARIABLE ? instruction->type->element : instruction->type;
    if (ir_is_aggregate(held))
        wgsl_check_limits(writer, held, IR_SPACE_FUNCTION);
    if (!ir_is_lanes(instruction->type))
        return;
    wgsl_type(writer, instruction->type);
    bool only_carries =
        op == IR_CONVERT || op == IR_BITCAST || op == IR_CONSTRUCT || op == IR_EXTRACT;
    if (instruction->type->scalar == IR_U16 && !only_carries)
        wgsl_refuse(writer, "16-bit integers");
}

static void note_uses(Survey *survey, const IrInstruction *instruction) {
    const IrValue *operands = ir_operands(survey->writer->function, instruction);
    Summary *summary = &survey->summaries[survey->writer->function->id];
    if (instruction->op == IR_CALL)
        vec_push(survey->writer->arena, &summary->references, instruction->imm);
    switch (instruction->op) {
    case IR_STORE:
    case IR_TEXEL_STORE:
        add_use(survey, operands[0], USE_WRITTEN);
        break;
    case IR_TEXEL_LOAD:
        add_use(survey, operands[0], USE_READ);
        break;
    case IR_ATOMIC:
    case IR_COMPARE_EXCHANGE:
        mark_atomic(survey, operands[0]);
        break;
    case IR_COUNTER_ADD:
        add_use(survey, operands[0], USE_COUNTER);
        break;
    case IR_SAMPLE:
    case IR_GATHER:
        for (uint32_t i = IR_SAMPLE_TEXTURE; i <= IR_SAMPLE_SAMPLER; i++)
            add_use(survey, operands[i],
                    operands[IR_SAMPLE_REFERENCE] ? USE_COMPARED : USE_SAMPLED);
        break;
    default:
        for (uint32_t i = 0; i < instruction->operand_count; i++)
            if (ir_is_global(operands[i]))
                add_use(survey, operands[i], 0);
    }
}

static void scan(Survey *survey, const IrFunction *function, Summary *summary) {
    Writer *writer = survey->writer;
    writer->function = function;
    for (IrValue at = 1; at < function->code.count; at++) {
        const IrInstruction *instruction = &function->code.items[at];
        writer->loc = instruction->loc;
        check_instruction(survey, instruction);
        if (instruction->op == IR_CALL &&
            writer->module->functions.items[instruction->imm]->code.count == 0)
            wgsl_refuse(writer, "a call to a function that has no body");
        if (!summary->checked)
            note_uses(survey, instruction);
    }
    summary->checked |= survey->kind;
}

static void reach_global(Survey *survey, uint32_t index) {
    Writer *writer = survey->writer;
    Global *info = &writer->globals[index];
    if (info->used_by != survey->number)
        vec_push(writer->arena, &writer->entry_globals[survey->number - 1], index);
    info->used_by = survey->number;
    info->entry_mask |= UINT64_C(1) << (survey->number - 1) % ENTRY_MASK_BITS;
}

static void add_reached(Survey *survey, Summary *summary, IrValue global, uint32_t stamp) {
    enum { FEW = 64 };
    Global *info = &survey->writer->globals[ir_value_index(global)];
    if (info->listed_by != stamp)
        vec_push(survey->writer->arena, &summary->reached, global);
    info->listed_by = stamp;
    summary->reaches_many |= summary->reached.count > FEW;
}

// Lets later entry points skip the function's callees.
static void flatten(Survey *survey, const IrFunction *function, Summary *summary) {
    uint32_t stamp = survey->writer->module->functions.count + function->id + 1;
    for (uint32_t i = 0; i < summary->references.count && !summary->reaches_many; i++) {
        uint32_t reference = summary->references.items[i];
        if (ir_is_global(reference)) {
            add_reached(survey, summary, reference, stamp);
            continue;
        }
        const Summary *callee = &survey->summaries[reference];
        summary->reaches_many |= callee->reaches_many;
        for (uint32_t j = 0; j < callee->reached.count; j++)
            add_reached(survey, summary, callee->reached.items[j], stamp);
    }
}

static void visit(Survey *survey, const IrFunction *function) {
    Writer *writer = survey->writer;
    Summary *summary = &survey->summaries[function->id];
    bool is_new = summary->visited_by == 0;
    if (summary->visited_by == survey->number)
        return;
    summary->visited_by = survey->number;
    const Words *references = &summary->references;
    if (!(summary->checked & survey->kind))
        scan(survey, function, summary);
    else if (!summary->reaches_many)
        references = &summary->reached;
    survey->steps += is_new ? 0 : 1 + references->count;
    if (survey->steps > MAX_STEPS)
        job_fatal(writer->job, survey->entry->loc,
                  "the calls and globals that entry points share pass the limit of %d", MAX_STEPS);
    job_descend(writer->job, function->loc);
    for (uint32_t i = 0; i < references->count; i++) {
        if (ir_is_global(references->items[i]))
            reach_global(survey, ir_value_index(references->items[i]));
        else
            visit(survey, writer->module->functions.items[references->items[i]]);
    }
    job_ascend(writer->job);
    if (is_new && function != survey->entry->function) {
        vec_push(writer->arena, &writer->callees, function->id);
        flatten(survey, function, summary);
    }
}

void wgsl_survey(Writer *writer) {
    const IrModule *module = writer->module;
    Survey survey = {.writer = writer,
                     .summaries = NEW_ARRAY(writer->arena, Summary, module->functions.count)};
    for (uint32_t i = 0; i < module->entry_points.count; i++) {
        survey.entry = module->entry_points.items[i];
        survey.number = i + 1;
        survey.kind =
            1U << (has_square_quads(module, survey.entry) ? STAGE_COUNT : survey.entry->stage);
        visit(&survey, survey.entry->function);
    }
}
