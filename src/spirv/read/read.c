// The SPIR-V reader from end to end: index the annotations, then read each entry point and what it
// calls.
#include "spirv/read/read.h"

#include "opt/passes.h"
#include "spirv/read/rules.h"

// Text repeats a name at each use, so a very long one would multiply the output.
enum { MAX_NAME_LENGTH = 512 };
enum { WORD_ALLOWANCE = 4 * OPT_MAX_INSTRUCTIONS, MAX_READINGS = 4 };

Atom spirv_read_name(Reader *reader, SpirvId id, uint32_t member) {
    Str name = {spirv_given_name(&reader->annotations, id, member), 0};
    while (name.length < MAX_NAME_LENGTH && name.data[name.length] != '\0')
        name.length++;
    return name.length ? atom_intern(&reader->job->atoms, name) : 0;
}

void spirv_read_spend(Reader *reader, uint64_t words) {
    if (words > reader->budget)
        job_fatal(
            reader->job, 0,
            "with its calls inlined, the code passes the limit of %d words plus %d times the module's size",
            WORD_ALLOWANCE, MAX_READINGS);
    reader->budget -= words;
}

void spirv_read_refuse(Reader *reader, const char *construct) {
    job_fatal(reader->job, 0, "cannot translate %s to %s", construct,
              reader->module->options->target->name);
}

void spirv_read_refuse_entry(Reader *reader, SpirvKind kind, uint32_t value) {
    spirv_read_refuse(reader,
                      str_format(reader->arena, "the %s %s", spirv_name(spirv_kinds[kind].name),
                                 spirv_value_name(kind, value)));
}

static void check_mode(Reader *reader, SpvExecutionMode mode) {
    switch (mode) {
    // These are looked up for each entry point.
    case SpvExecutionModeLocalSize:
    case SpvExecutionModeLocalSizeId:
    case SpvExecutionModeEarlyFragmentTests:
    case SpvExecutionModeDerivativeGroupQuadsKHR:
    // These are what the IR means anyway, or only promises.
    case SpvExecutionModeDerivativeGroupLinearKHR:
    case SpvExecutionModeOriginUpperLeft:
    case SpvExecutionModeDepthReplacing:
    case SpvExecutionModeDepthGreater:
    case SpvExecutionModeDepthLess:
    case SpvExecutionModeDepthUnchanged:
    case SpvExecutionModeFPFastMathDefault:
    // The IR has no such mode, but arithmetic that is not optimised stays as it is.
    case SpvExecutionModeSignedZeroInfNanPreserve:
        break;
    default:
        spirv_read_refuse_entry(reader, SpvKindExecutionMode, mode);
    }
}

static Stage stage_of(Reader *reader, SpvExecutionModel model) {
    if (model != SpvExecutionModelVertex && model != SpvExecutionModelFragment &&
        model != SpvExecutionModelGLCompute)
        spirv_read_refuse_entry(reader, SpvKindExecutionModel, model);
    if (model == SpvExecutionModelGLCompute)
        return STAGE_COMPUTE;
    return model == SpvExecutionModelVertex ? STAGE_VERTEX : STAGE_PIXEL;
}

// Refuses the stages and modes that are not implemented, and notes what every function must know.
static void look_ahead(Reader *reader) {
    for (uint32_t i = 0; i < reader->spirv->instruction_count; i++) {
        const SpirvInstruction *instruction = &reader->spirv->instructions[i];
        const uint32_t *words = spirv_words(reader->spirv, instruction);
        SpvOpcode opcode = instruction->opcode;
        if (opcode == SpvOpEntryPoint)
            stage_of(reader, words[SPIRV_ENTRY_MODEL]);
        else if (opcode == SpvOpExecutionMode || opcode == SpvOpExecutionModeId)
            check_mode(reader, words[SPIRV_MODE_KIND]);
        else if (opcode == SpvOpControlBarrier || opcode == SpvOpMemoryBarrier)
            reader->has_barriers = true;
        else if (opcode == SpvOpVariable &&
                 words[SPIRV_VARIABLE_STORAGE] == SpvStorageClassPrivate &&
                 spirv_read_initialiser(reader, instruction->result) &&
                 !spirv_read_constant(reader, words[SPIRV_VARIABLE_INITIALISER]))
            vec_push(reader->arena, &reader->computed_privates, instruction->result);
    }
}

static void read_workgroup_size(Reader *reader, IrEntryPoint *entry, SpirvId function) {
    SpirvId built_in = reader->annotations.workgroup_size;
    const uint32_t *mode =
        spirv_execution_mode(&reader->annotations, function, SpvExecutionModeLocalSize);
    if (!built_in && !mode)
        spirv_read_refuse(reader, "a compute shader with no workgroup size");
    const SpirvInstruction *constant = spirv_definition(reader->spirv, built_in);
    if (constant && (constant->word_count != SPIRV_CONSTITUENTS + 3 ||
                     (constant->opcode != SpvOpConstantComposite &&
                      constant->opcode != SpvOpSpecConstantComposite)))
        spirv_read_refuse(reader, "a WorkgroupSize that is not a composite of three constants");
    const uint32_t *operands =
        constant ? spirv_words(reader->spirv, constant) + SPIRV_CONSTITUENTS : mode + 1;
    for (uint32_t i = 0; i < 3; i++) {
        entry->thread_count[i] = operands[i];
        if (!constant && *mode == SpvExecutionModeLocalSize)
            continue;
        IrValue size = spirv_read_size(reader, operands[i]);
        entry->thread_count[i] = (uint32_t)ir_constant(reader->module, size)->bits;
        if (ir_constant(reader->module, size)->kind == IR_CONSTANT_SPECIALISED)
            entry->thread_count_constants[i] = size;
    }
}

static void read_entry_point(Reader *reader, const SpirvInstruction *instruction) {
    const uint32_t *words = spirv_words(reader->spirv, instruction);
    const SpirvAnnotations *annotations = &reader->annotations;
    Atom name = atom_intern(&reader->job->atoms, spirv_string(words + SPIRV_ENTRY_NAME));
    SpirvId function = words[SPIRV_ENTRY_FUNCTION];
    IrEntryPoint *entry =
        ir_new_entry_point(reader->module, name, stage_of(reader, words[SPIRV_ENTRY_MODEL]), 0);
    if (entry->stage == STAGE_COMPUTE)
        read_workgroup_size(reader, entry, function);
    if (spirv_execution_mode(annotations, function, SpvExecutionModeEarlyFragmentTests))
        entry->flags |= IR_ENTRY_EARLY_DEPTH_STENCIL;
    if (spirv_execution_mode(annotations, function, SpvExecutionModeDerivativeGroupQuadsKHR))
        entry->flags |= IR_ENTRY_SQUARE_QUADS;
    entry->function = ir_new_function(reader->module, name, NULL, NULL, 0);
    spirv_read_function(reader, function, instruction);
}

// Resources that share a binding are told apart in the order of their declarations.
static void read_used_resources(Reader *reader) {
    const SpirvModule *spirv = reader->spirv;
    uint32_t code = 0;
    while (code < spirv->instruction_count && spirv->instructions[code].opcode != SpvOpFunction)
        code++;
    if (code == spirv->instruction_count)
        return;
    for (uint32_t word = spirv->instructions[code].offset; word < spirv->word_count; word++)
        if (spirv->kinds[word] == SpvKindIdRef)
            spirv_read_id(reader, spirv->words[word])->escapes = true;
    for (uint32_t i = 0; i < code; i++) {
        SpirvId id = spirv->instructions[i].result;
        if (reader->ids[i].escapes && spirv->instructions[i].opcode == SpvOpVariable &&
            spirv_read_annotation(reader, id, SPIRV_NO_MEMBER, SpvDecorationBinding))
            spirv_read_global(reader, id);
    }
}

IrModule *spirv_read(Job *job, const SpirvModule *spirv, const CompileOptions *options) {
    IrBuilder builder;
    Reader reader = {.job = job,
                     .arena = &job->arena,
                     .spirv = spirv,
                     .module = ir_new_module(job, options),
                     .ids = NEW_ARRAY(&job->arena, Id, spirv->instruction_count),
                     .builder = &builder,
                     .annotations = spirv_index_annotations(&job->arena, spirv),
                     .budget = WORD_ALLOWANCE + MAX_READINGS * (uint64_t)spirv->word_count};
    vec_push(reader.arena, &reader.is_open, true);
    spirv_read_index_rules(&reader);
    look_ahead(&reader);
    read_used_resources(&reader);
    for (uint32_t i = 0; i < spirv->instruction_count; i++)
        if (spirv->instructions[i].opcode == SpvOpEntryPoint)
            read_entry_point(&reader, &spirv->instructions[i]);
    for (uint32_t i = 0; i < reader.pending.count; i++)
        spirv_read_function(&reader, reader.pending.items[i], NULL);
    return reader.module;
}
