// The SPIR-V reader from end to end: index the annotations, then read each entry point and what it
// calls.
#include "spirv/read/read.h"

#include "opt/passes.h"
#include "spirv/read/reader.h"

// Beside the decorations: a name, and an entry point's execution modes.
enum {
    ANNOTATION_NAME = UINT16_MAX,
    ANNOTATION_SIZE = UINT16_MAX - 1,
    ANNOTATION_EARLY_TESTS = UINT16_MAX - 2,
    ANNOTATION_SQUARE_QUADS = UINT16_MAX - 3,
};

static uint64_t annotation_key(SpirvId id, int32_t member, uint32_t kind) {
    return (uint64_t)id << 32 | (uint64_t)(uint16_t)member << 16 | (uint16_t)kind;
}

const uint32_t *spirv_read_annotation(const Reader *reader, SpirvId id, int32_t member,
                                      SpvDecoration decoration) {
    uint32_t offset = map_get(&reader->annotations, annotation_key(id, member, decoration));
    return offset ? reader->spirv->words + offset : NULL;
}

Atom spirv_read_name(Reader *reader, SpirvId id, int32_t member) {
    uint32_t offset = map_get(&reader->annotations, annotation_key(id, member, ANNOTATION_NAME));
    Str name = offset ? spirv_string(reader->spirv->words + offset) : STR("");
    return name.length ? atom_intern(&reader->job->atoms, name) : 0;
}

void spirv_read_refuse(Reader *reader, const char *construct) {
    job_fatal(reader->job, 0, "cannot translate %s to WGSL", construct);
}

void spirv_read_refuse_entry(Reader *reader, SpirvKind kind, uint32_t value) {
    spirv_read_refuse(reader,
                      str_format(reader->arena, "the %s %s", spirv_name(spirv_kinds[kind].name),
                                 spirv_value_name(kind, value)));
}

static void annotate(Reader *reader, SpirvId id, int32_t member, uint32_t kind, uint32_t offset) {
    map_put(reader->arena, &reader->annotations, annotation_key(id, member, kind), offset);
}

static void note_mode(Reader *reader, const SpirvInstruction *instruction) {
    const uint32_t *words = spirv_words(reader->spirv, instruction);
    switch (words[2]) {
    case SpvExecutionModeLocalSize:
    case SpvExecutionModeLocalSizeId:
        annotate(reader, words[1], READ_NO_MEMBER, ANNOTATION_SIZE, instruction->offset);
        break;
    case SpvExecutionModeEarlyFragmentTests:
        annotate(reader, words[1], READ_NO_MEMBER, ANNOTATION_EARLY_TESTS, instruction->offset);
        break;
    case SpvExecutionModeDerivativeGroupQuadsKHR:
        annotate(reader, words[1], READ_NO_MEMBER, ANNOTATION_SQUARE_QUADS, instruction->offset);
        break;
    // These are WGSL's own behaviour, or only promises.
    case SpvExecutionModeDerivativeGroupLinearKHR:
    case SpvExecutionModeOriginUpperLeft:
    case SpvExecutionModeDepthReplacing:
    case SpvExecutionModeDepthGreater:
    case SpvExecutionModeDepthLess:
    case SpvExecutionModeDepthUnchanged:
    case SpvExecutionModeFPFastMathDefault:
        break;
    default:
        spirv_read_refuse_entry(reader, SpvKindExecutionMode, words[2]);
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

// Returns the constant that is the WorkgroupSize built-in, or 0.
static SpirvId index_annotations(Reader *reader) {
    SpirvId size = 0;
    for (uint32_t i = 0; i < reader->spirv->instruction_count; i++) {
        const SpirvInstruction *instruction = &reader->spirv->instructions[i];
        const uint32_t *words = spirv_words(reader->spirv, instruction);
        switch (instruction->opcode) {
        case SpvOpEntryPoint:
            stage_of(reader, words[1]);
            break;
        case SpvOpName:
            annotate(reader, words[1], READ_NO_MEMBER, ANNOTATION_NAME, instruction->offset + 2);
            break;
        case SpvOpMemberName:
            annotate(reader, words[1], (int32_t)words[2], ANNOTATION_NAME, instruction->offset + 3);
            break;
        case SpvOpDecorate:
            annotate(reader, words[1], READ_NO_MEMBER, words[2], instruction->offset + 3);
            if (words[2] == SpvDecorationBuiltIn && words[3] == SpvBuiltInWorkgroupSize)
                size = words[1];
            break;
        case SpvOpMemberDecorate:
            annotate(reader, words[1], (int32_t)words[2], words[3], instruction->offset + 4);
            break;
        case SpvOpExecutionMode:
        case SpvOpExecutionModeId:
            note_mode(reader, instruction);
            break;
        case SpvOpGroupDecorate:
        case SpvOpGroupMemberDecorate:
            job_fatal(reader->job, 0, "reading decoration groups is not implemented");
        default:
            reader->has_barriers |= instruction->opcode == SpvOpControlBarrier ||
                                    instruction->opcode == SpvOpMemoryBarrier;
        }
    }
    return size;
}

static void read_workgroup_size(Reader *reader, IrEntryPoint *entry, SpirvId function,
                                SpirvId built_in) {
    uint32_t offset =
        map_get(&reader->annotations, annotation_key(function, READ_NO_MEMBER, ANNOTATION_SIZE));
    const uint32_t *words =
        built_in ? spirv_read_words(reader, built_in) : reader->spirv->words + offset;
    if (built_in ? spirv_definition(reader->spirv, built_in)->word_count != 6 : !offset)
        spirv_read_refuse(reader, "a compute shader with no workgroup size");
    for (uint32_t i = 0; i < 3; i++) {
        entry->thread_count[i] = words[3 + i];
        if (!built_in && words[2] == SpvExecutionModeLocalSize)
            continue;
        IrValue size = spirv_read_constant(reader, words[3 + i]);
        if (!size)
            job_fatal(
                reader->job, 0,
                "a workgroup size that is computed from specialisation constants is not implemented");
        entry->thread_count[i] = (uint32_t)ir_constant(reader->module, size)->bits;
        if (ir_constant(reader->module, size)->kind == IR_CONSTANT_SPECIALISED)
            entry->thread_count_constants[i] = size;
    }
}

static void read_entry_point(Reader *reader, const SpirvInstruction *instruction, SpirvId size) {
    const uint32_t *words = spirv_words(reader->spirv, instruction);
    Atom name = atom_intern(&reader->job->atoms, spirv_string(words + 3));
    IrEntryPoint *entry = ir_new_entry_point(reader->module, name, stage_of(reader, words[1]), 0);
    if (entry->stage == STAGE_COMPUTE)
        read_workgroup_size(reader, entry, words[2], size);
    if (map_get(&reader->annotations,
                annotation_key(words[2], READ_NO_MEMBER, ANNOTATION_EARLY_TESTS)))
        entry->flags |= IR_ENTRY_EARLY_DEPTH_STENCIL;
    // WGSL's quads are runs of four invocations.
    if (entry->thread_count[0] != 2 &&
        map_get(&reader->annotations,
                annotation_key(words[2], READ_NO_MEMBER, ANNOTATION_SQUARE_QUADS)))
        spirv_read_refuse(reader,
                          "quads of 2 by 2 invocations in a workgroup that is more than 2 wide");
    entry->function = ir_new_function(reader->module, name, NULL, NULL, 0);
    spirv_read_function(reader, words[2], instruction);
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
        if (reader->ids[i].escapes &&
            spirv_read_annotation(reader, id, READ_NO_MEMBER, SpvDecorationBinding))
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
                     .budget = OPT_MAX_INSTRUCTIONS + 4 * (uint64_t)spirv->instruction_count};
    vec_push(reader.arena, &reader.is_open, true);
    SpirvId size = index_annotations(&reader);
    read_used_resources(&reader);
    for (uint32_t i = 0; i < spirv->instruction_count; i++)
        if (spirv->instructions[i].opcode == SpvOpEntryPoint)
            read_entry_point(&reader, &spirv->instructions[i], size);
    for (uint32_t i = 0; i < reader.pending.count; i++)
        spirv_read_function(&reader, reader.pending.items[i], NULL);
    return reader.module;
}
