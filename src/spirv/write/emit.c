// Puts instructions into the module's sections, and interns types, constants and strings.
#include "spirv/write/emit.h"

typedef struct Interned {
    uint32_t offset; // in the declarations
    uint32_t stride;
} Interned;

SpirvId spirv_write_error(Writer *writer, const char *format, ...) {
    va_list values;
    va_start(values, format);
    job_verror(writer->job, writer->loc, format, values);
    va_end(values);
    return spirv_new_id(writer);
}

// Returns where the operands go.
static uint32_t *start_instruction(Writer *writer, Section section, SpvOpcode opcode,
                                   uint32_t count) {
    SectionBuffer *buffer = &writer->sections[section];
    if (count >= SPIRV_MAX_INSTRUCTION_WORDS)
        job_fatal(writer->job, writer->loc,
                  "this needs a SPIR-V instruction of %u words, and the limit is %d", count + 1,
                  SPIRV_MAX_INSTRUCTION_WORDS);
    if (section != SECTION_NAMES &&
        (buffer->origins.count == 0 || vec_last(&buffer->origins).loc != writer->loc))
        vec_push(writer->arena, &buffer->origins, (SpirvOrigin){buffer->words.count, writer->loc});
    vec_reserve(writer->arena, &buffer->words, count + 1);
    uint32_t *words = buffer->words.items + buffer->words.count;
    buffer->words.count += count + 1;
    *words = (count + 1) << 16 | opcode;
    return words + 1;
}

static void copy_words(uint32_t *to, const uint32_t *from, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        to[i] = from[i];
}

void spirv_list(Writer *writer, uint32_t word) {
    vec_push(writer->arena, &writer->listed, word);
}

const uint32_t *spirv_take_listed(Writer *writer, uint32_t *words, uint32_t count) {
    writer->listed.count -= count;
    copy_words(words, writer->listed.items + writer->listed.count, count);
    return words;
}

uint32_t spirv_push_all(Writer *writer, const uint32_t *words, uint32_t count) {
    vec_reserve(writer->arena, &writer->stack, count);
    copy_words(writer->stack.items + writer->stack.count, words, count);
    writer->stack.count += count;
    return writer->stack.count - count;
}

void spirv_push_string(Writer *writer, Str string) {
    const char *null = string.length ? memchr(string.data, 0, string.length) : NULL;
    if (null)
        string.length = (size_t)(null - string.data);
    spirv_append_string(writer->arena, &writer->stack, string);
}

void spirv_put(Writer *writer, Section section, SpvOpcode opcode, const uint32_t *operands,
               uint32_t count) {
    copy_words(start_instruction(writer, section, opcode, count), operands, count);
}

void spirv_put_pushed(Writer *writer, Section section, SpvOpcode opcode, uint32_t base) {
    spirv_put(writer, section, opcode, writer->stack.items + base, writer->stack.count - base);
    writer->stack.count = base;
}

static void locate(Writer *writer) {
    if (writer->debug && !writer->is_after_merge)
        spirv_debug_locate(writer);
}

static bool can_contract(SpvOpcode opcode) {
    switch (opcode) {
    case SpvOpFNegate:
    case SpvOpFAdd:
    case SpvOpFSub:
    case SpvOpFMul:
    case SpvOpFDiv:
    case SpvOpFRem:
        return true;
    default:
        return opcode >= SpvOpVectorTimesScalar && opcode <= SpvOpDot;
    }
}

SpirvId spirv_emit(Writer *writer, SpvOpcode opcode, const uint32_t *words, uint32_t count) {
    locate(writer);
    SpirvId type = *words, id = spirv_new_id(writer);
    uint32_t *operands = start_instruction(writer, SECTION_CODE, opcode, count + 1);
    operands[0] = type;
    operands[1] = id;
    copy_words(operands + 2, words + 1, count - 1);
    if (type == writer->relaxed_type)
        DECORATE(writer, id, SpvDecorationRelaxedPrecision);
    if ((writer->instruction->flags & IR_FLAG_PRECISE) && can_contract(opcode))
        DECORATE(writer, id, SpvDecorationNoContraction);
    return id;
}

SpirvId spirv_emit_pushed(Writer *writer, SpvOpcode opcode, uint32_t base) {
    locate(writer); // first, as it may move the stack
    SpirvId id = spirv_emit(writer, opcode, writer->stack.items + base, writer->stack.count - base);
    writer->stack.count = base;
    return id;
}

SpirvId spirv_emit_glsl(Writer *writer, SpvGlslInstruction number, const uint32_t *words,
                        uint32_t count) {
    if (!writer->glsl_set)
        writer->glsl_set = spirv_import(writer, STR("GLSL.std.450"));
    uint32_t all[8] = {*words, writer->glsl_set, number};
    copy_words(all + 3, words + 1, count - 1);
    SpirvId id = spirv_emit(writer, SpvOpExtInst, all, count + 2);
    if ((writer->instruction->flags & IR_FLAG_PRECISE) && number == SpvGlslFma)
        DECORATE(writer, id, SpvDecorationNoContraction);
    return id;
}

void spirv_emit_void(Writer *writer, SpvOpcode opcode, const uint32_t *operands, uint32_t count) {
    locate(writer);
    spirv_put(writer, SECTION_CODE, opcode, operands, count);
    writer->is_after_merge = opcode == SpvOpSelectionMerge || opcode == SpvOpLoopMerge;
}

void spirv_emit_void_pushed(Writer *writer, SpvOpcode opcode, uint32_t base) {
    locate(writer);
    spirv_emit_void(writer, opcode, writer->stack.items + base, writer->stack.count - base);
    writer->stack.count = base;
}

SpirvId spirv_intern(Writer *writer, SpvOpcode opcode, uint32_t stride, const uint32_t *words,
                     uint32_t count) {
    const SpirvEntry *entry = spirv_opcode(opcode);
    // A constant has its type before its id; in `words` the id is left out.
    uint32_t typed = entry && spirv_operands[entry->operands].kind == SpvKindIdResultType;
    const Words *declarations = &writer->sections[SECTION_DECLARATIONS].words;
    uint32_t hash = hash_mix(opcode, stride);
    for (uint32_t i = 0; i < count; i++)
        hash = hash_mix(hash, words[i]);

    IndexProbe probe = index_probe(&writer->interned_index, hash);
    for (Ordinal number; (number = index_next(&writer->interned_index, &probe)) != 0;) {
        Interned interned = vec_nth(&writer->interned, number);
        const uint32_t *old = declarations->items + interned.offset;
        bool is_same = interned.stride == stride && old[0] == ((count + 2) << 16 | opcode);
        for (uint32_t i = 0; is_same && i < count; i++)
            is_same = words[i] == old[i < typed ? 1 : i + 2];
        if (is_same)
            return old[1 + typed];
    }

    vec_push(writer->arena, &writer->interned, (Interned){declarations->count, stride});
    index_add(writer->arena, &writer->interned_index, hash, writer->interned.count);
    SpirvId id = spirv_new_id(writer);
    uint32_t *operands = start_instruction(writer, SECTION_DECLARATIONS, opcode, count + 1);
    for (uint32_t i = 0; i < count; i++)
        operands[i < typed ? 0 : i + 1] = words[i];
    operands[typed] = id;
    if (stride)
        DECORATE(writer, id, SpvDecorationArrayStride, stride);
    return id;
}

SpirvId spirv_intern_pushed(Writer *writer, SpvOpcode opcode, uint32_t base) {
    SpirvId id =
        spirv_intern(writer, opcode, 0, writer->stack.items + base, writer->stack.count - base);
    writer->stack.count = base;
    return id;
}

static SpirvId intern_string(Writer *writer, Map *ids, Section section, SpvOpcode opcode,
                             Str string) {
    Atom atom = atom_intern(&writer->job->atoms, string);
    SpirvId id = map_get(ids, atom);
    if (id)
        return id;
    id = spirv_new_id(writer);
    map_put(writer->arena, ids, atom, id);
    uint32_t base = PUSH(writer, id);
    spirv_push_string(writer, string);
    spirv_put_pushed(writer, section, opcode, base);
    return id;
}

SpirvId spirv_import(Writer *writer, Str set_name) {
    return intern_string(writer, &writer->imports, SECTION_IMPORTS, SpvOpExtInstImport, set_name);
}

SpirvId spirv_string_id(Writer *writer, Str string) {
    return intern_string(writer, &writer->strings, SECTION_SOURCES, SpvOpString, string);
}

// An instruction of `count` words and then a name, which has no null in it. Returns those words.
static uint32_t *put_with_name(Writer *writer, SpvOpcode opcode, uint32_t count, Str prefix,
                               Atom name) {
    Str text = atom_str(&writer->job->atoms, name);
    uint32_t total = count + (uint32_t)((prefix.length + text.length) / sizeof(uint32_t)) + 1;
    uint32_t *operands = start_instruction(writer, SECTION_NAMES, opcode, total);
    char *at = (char *)&operands[count];
    operands[total - 1] = 0;
    if (prefix.length > 0)
        memcpy(at, prefix.data, prefix.length);
    memcpy(at + prefix.length, text.data, text.length);
    return operands;
}

void spirv_put_name(Writer *writer, SpirvId id, const char *prefix, Atom name) {
    if (name)
        *put_with_name(writer, SpvOpName, 1, str_of(prefix), name) = id;
}

void spirv_put_member_name(Writer *writer, SpirvId id, uint32_t member, Atom name) {
    if (name)
        copy_words(put_with_name(writer, SpvOpMemberName, 2, STR(""), name),
                   (const uint32_t[]){id, member}, 2);
}

void spirv_decorate_string(Writer *writer, SpirvId id, SpvDecoration decoration, Atom string) {
    uint32_t base = PUSH(writer, id, decoration);
    spirv_push_string(writer, atom_str(&writer->job->atoms, string));
    spirv_put_pushed(writer, SECTION_DECORATIONS, SpvOpDecorateString, base);
}
