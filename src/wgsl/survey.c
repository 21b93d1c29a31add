// Finds the functions and globals that each entry point reaches, and how each global is used. It
// refuses what WGSL does not allow in the entry point's stage.
#include "wgsl/writer.h"

typedef struct Survey {
    Writer *writer;
    const IrEntryPoint *entry;
    uint32_t number;      // one more than the entry point's index
    uint32_t *visited_by; // by function: such a number
    bool has_warned_of_precision;
} Survey;

static void add_use(Survey *survey, IrValue value, uint32_t use) {
    Writer *writer = survey->writer;
    const IrGlobal *global = ir_root_global(writer->module, writer->function, value);
    if (!global)
        return;
    Global *info = wgsl_global(writer, global);
    info->uses |= use | USE_ANY | (writer->function == survey->entry->function ? 0 : USE_IN_CALLEE);
    if (info->used_by != survey->number)
        vec_push(writer->arena, &writer->entry_globals[survey->number - 1],
                 ir_value_index(global->value));
    info->used_by = survey->number;
    info->entry_mask |= UINT64_C(1) << (survey->number - 1) % 64;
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
    // From shader model 6.6 a quad of such a group is a square of threads; in WGSL it is a run.
    const uint32_t *threads = survey->entry->thread_count;
    if (op >= IR_QUAD_SWAP && op <= IR_QUAD_ALL && stage == STAGE_COMPUTE &&
        writer->module->options->shader_model >= 66 && threads[0] > 2 && threads[1] > 1)
        wgsl_refuse(writer, "quads of 2 by 2 threads in a group that is more than 2 wide");
    if ((instruction->flags & IR_FLAG_PRECISE) && op >= IR_ADD && op <= IR_DETERMINANT &&
        ir_scalar_is_float(instruction->type->scalar) && !survey->has_warned_of_precision) {
        survey->has_warned_of_precision = true;
        job_warning(writer->job, WARNING_GENERAL, writer->loc,
                    "WGSL has no precise arithmetic: a browser may fuse or reorder this");
    }
    if (op == IR_BARRIER && stage != STAGE_COMPUTE)
        wgsl_refuse(writer, "barriers outside a compute shader");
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

static void visit(Survey *survey, const IrFunction *function) {
    Writer *writer = survey->writer;
    bool is_new = survey->visited_by[function->id] == 0;
    if (survey->visited_by[function->id] == survey->number)
        return;
    if (function->code.count == 0)
        wgsl_refuse(writer, "a call to a function that has no body");
    survey->visited_by[function->id] = survey->number;
    job_descend(writer->job, writer->loc);
    for (IrValue at = 1; at < function->code.count; at++) {
        const IrInstruction *instruction = &function->code.items[at];
        writer->function = function;
        writer->loc = instruction->loc;
        check_instruction(survey, instruction);
        note_uses(survey, instruction);
        if (instruction->op == IR_CALL)
            visit(survey, writer->module->functions.items[instruction->imm]);
    }
    job_ascend(writer->job);
    if (is_new && function != survey->entry->function)
        vec_push(writer->arena, &writer->callees, function->id);
}

void wgsl_survey(Writer *writer) {
    const IrModule *module = writer->module;
    Survey survey = {.writer = writer,
                     .visited_by = NEW_ARRAY(writer->arena, uint32_t, module->functions.count)};
    for (uint32_t i = 0; i < module->entry_points.count; i++) {
        survey.entry = module->entry_points.items[i];
        survey.number = i + 1;
        visit(&survey, survey.entry->function);
    }
}
