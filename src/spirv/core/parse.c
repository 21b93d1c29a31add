// The binary parser: splits a module into instructions, and each into operands by the grammar.
#include "spirv/core/module.h"
#include "spirv/core/operands.h"

// Most instructions have the opcode, the length and the enumerants of an earlier one, and so its
// kinds of operand. The parser remembers these forms, and follows the grammar only for a new one.
enum { FORM_WORDS = 8, FORM_CHOICES = 2, FORM_SLOTS = 256 };

typedef struct Form {
    uint32_t first_word;
    uint32_t choices[FORM_CHOICES];  // the other words that decided the kinds,
    uint8_t choice_at[FORM_CHOICES]; // and where they are; the first word stands in for none
    bool has_type, has_result;
    uint8_t kinds[FORM_WORDS];
    bool is_id[FORM_WORDS];
} Form;

typedef struct Parser {
    Job *job;
    SpirvModule *module;
    SpirvParseMode mode;
    uint8_t *kinds;
    SpirvInstruction *instruction; // the one being read
    uint32_t end;                  // the offset just after it
    SpirvOperandCursor cursor;
    uint32_t choice_count, choice_at[FORM_CHOICES]; // for its form; with more, it has none
    Form *forms;
} Parser;

PRINTF_LIKE(2, 3) static uint32_t fail(Parser *parser, const char *format, ...) {
    va_list values;
    va_start(values, format);
    const char *reason = str_vformat(&parser->job->arena, format, values);
    va_end(values);
    job_error(parser->job, 0, "%s at word %u: %s",
              spirv_value_name(SpvKindOpcode, parser->instruction->opcode),
              parser->instruction->offset, reason);
    return 0;
}

void spirv_append_string(Arena *arena, Words *words, Str string) {
    size_t count = string.length / sizeof(uint32_t) + 1;
    vec_reserve(arena, words, count);
    words->items[words->count + count - 1] = 0;
    if (string.length)
        memcpy(words->items + words->count, string.data, string.length);
    words->count += (uint32_t)count;
}

const SpirvInstruction *spirv_literal_type(const SpirvModule *module,
                                           const SpirvInstruction *instruction) {
    bool is_switch = instruction->opcode == SpvOpSwitch;
    const SpirvInstruction *typed =
        is_switch
            ? spirv_definition(module, spirv_words(module, instruction)[SPIRV_SWITCH_SELECTOR])
            : instruction;
    const SpirvInstruction *type = typed ? spirv_definition(module, typed->type) : NULL;
    if (type && (type->opcode == SpvOpTypeInt || (type->opcode == SpvOpTypeFloat && !is_switch)))
        return type;
    return NULL;
}

static void note_choice(Parser *parser, uint32_t at) {
    if (parser->choice_count < FORM_CHOICES)
        parser->choice_at[parser->choice_count] = at - parser->instruction->offset;
    parser->choice_count++;
}

static void note_no_form(Parser *parser) {
    parser->choice_count = FORM_CHOICES + 1;
}

// The functions that read an operand return its number of words, or 0 after an error.

static uint32_t read_string(Parser *parser, uint32_t at) {
    const uint32_t *words = parser->module->words;
    note_no_form(parser);
    for (uint32_t last = at; last < parser->end; last++)
        if ((words[last] - 0x01010101) & ~words[last] & 0x80808080) // some byte is null
            return last - at + 1;
    return fail(parser, "a string runs past the end of the instruction");
}

static uint32_t read_typed_number(Parser *parser, uint32_t at) {
    const SpirvInstruction *type = spirv_literal_type(parser->module, parser->instruction);
    if (!type && parser->instruction->opcode == SpvOpSwitch)
        return fail(parser, "the selector is not a scalar integer that is defined earlier");
    if (!type)
        return fail(parser, "the type is not an integer or float type that is defined earlier");
    uint32_t width = spirv_words(parser->module, type)[SPIRV_NUMBER_WIDTH];
    uint32_t count = width / 32 + (width % 32 != 0);
    if (count == 0 || count > parser->end - at)
        return fail(parser, "the instruction does not hold a number of %u bits", width);
    note_choice(parser, parser->instruction->offset + 1); // the type, or a switch's selector
    return count;
}

static uint32_t keep_unknown(Parser *parser, uint32_t at) {
    uint32_t offset = parser->instruction->offset;
    memset(&parser->kinds[offset], SpvKindLiteralInteger, parser->instruction->word_count);
    parser->kinds[offset] = SPIRV_WORD_UNKNOWN;
    parser->module->has_unknown = true;
    note_no_form(parser);
    spirv_cursor_start_ids(&parser->cursor);
    return parser->end - at;
}

static uint32_t read_extended_instruction(Parser *parser, uint32_t at) {
    const SpirvModule *module = parser->module;
    const SpirvInstruction *import = spirv_definition(module, module->words[at - 1]);
    if (!import || import->opcode != SpvOpExtInstImport)
        return fail(parser, "%%%u is not an earlier OpExtInstImport", module->words[at - 1]);
    // Only the start of a name matters, and this keeps a long one from being measured each time.
    enum { ENOUGH = 64 };
    const char *start = (const char *)&spirv_words(module, import)[SPIRV_IMPORT_NAME];
    size_t room =
        min_u32(ENOUGH, (spirv_count_from(import, SPIRV_IMPORT_NAME)) * (uint32_t)sizeof(uint32_t));
    const char *null = memchr(start, 0, room);
    Str name = {start, null ? (size_t)(null - start) : room};

    SpirvKind set;
    const SpirvEntry *entry =
        spirv_find_set(name, &set) ? spirv_entry(set, module->words[at]) : NULL;
    if (entry) {
        parser->kinds[at] = entry->kind;
        spirv_cursor_start_extended(&parser->cursor, entry);
    } else if (spirv_is_non_semantic(name)) {
        spirv_cursor_start_ids(&parser->cursor);
    } else if (parser->mode == SPIRV_PARSE_KEEP_UNKNOWN) {
        return keep_unknown(parser, at);
    } else {
        return fail(parser, "%.*s has no instruction %u", STR_ARG(name), module->words[at]);
    }
    return 1;
}

static uint32_t read_other_operand(Parser *parser, SpirvKind kind, uint32_t at) {
    uint32_t word = parser->module->words[at];
    switch (kind) {
    case SpvKindLiteralInteger:
    case SpvKindLiteralFloat:
        return 1;
    case SpvKindLiteralString:
        return read_string(parser, at);
    case SpvKindLiteralContextDependentNumber:
        return read_typed_number(parser, at);
    case SpvKindLiteralExtInstInteger:
        note_choice(parser, at - 1);
        note_choice(parser, at);
        return read_extended_instruction(parser, at);
    case SpvKindLiteralSpecConstantOpInteger:
        note_choice(parser, at);
        if (!spirv_cursor_enter_operation(&parser->cursor, word))
            return fail(parser, "opcode %u cannot be an operation on constants", word);
        return 1;
    default:
        note_choice(parser, at);
        if (spirv_cursor_enter_value(&parser->cursor, kind, word))
            return 1;
        if (parser->mode == SPIRV_PARSE_KEEP_UNKNOWN)
            return keep_unknown(parser, at);
        return fail(parser, "%u is not a valid %s", word, spirv_name(spirv_kinds[kind].name));
    }
}

static bool read_operands(Parser *parser, const SpirvEntry *entry) {
    SpirvInstruction *instruction = parser->instruction;
    const uint32_t *words = parser->module->words;
    spirv_cursor_start(&parser->cursor, entry);
    for (uint32_t at = instruction->offset + 1; at < parser->end;) {
        if (!spirv_cursor_peek(&parser->cursor))
            return fail(parser, "it has %u words, but its operands end after %u",
                        instruction->word_count, at - instruction->offset);
        SpirvKind kind = spirv_cursor_take(&parser->cursor);
        parser->kinds[at] = (uint8_t)kind;
        if (!spirv_is_id(kind)) {
            uint32_t count = read_other_operand(parser, kind, at);
            if (count == 0)
                return false;
            at += count;
            continue;
        }
        if (words[at] == 0)
            return fail(parser, "an id is 0");
        if (kind == SpvKindIdResultType)
            instruction->type = words[at];
        else if (kind == SpvKindIdResult)
            instruction->result = words[at];
        at++;
    }
    const SpirvOperand *missing = spirv_cursor_peek(&parser->cursor);
    if (missing && missing->quantifier == SPIRV_ONE)
        return fail(parser, "it ends before its operand '%s'",
                    spirv_name(missing->name ? missing->name : spirv_kinds[missing->kind].name));
    return true;
}

static bool define_result(Parser *parser) {
    SpirvModule *module = parser->module;
    SpirvId id = parser->instruction->result;
    if (spirv_definition(module, id))
        return fail(parser, "%%%u is defined more than once", id);
    if (id < module->dense_id_limit)
        module->dense_definitions[id] = module->instruction_count;
    else
        map_put(&parser->job->arena, &module->sparse_definitions, id, module->instruction_count);
    return true;
}

static bool read_instruction(Parser *parser) {
    const SpirvInstruction *instruction = parser->instruction;
    const SpirvEntry *entry = spirv_opcode(instruction->opcode);
    if (!entry && parser->mode == SPIRV_PARSE_KEEP_UNKNOWN)
        return keep_unknown(parser, instruction->offset);
    if (!entry) {
        job_error(parser->job, 0, "the instruction at word %u has the unknown opcode %u",
                  instruction->offset, instruction->opcode);
        return false;
    }
    parser->kinds[instruction->offset] = SpvKindOpcode;
    if (!read_operands(parser, entry))
        return false;
    if (instruction->opcode == SpvOpExtInstImport) {
        Str name = spirv_string(&spirv_words(parser->module, instruction)[SPIRV_IMPORT_NAME]);
        SpirvKind set;
        if (!spirv_find_set(name, &set) && !spirv_is_non_semantic(name))
            return fail(parser, "\"%s\" is not a known instruction set", name.data);
    }
    return true;
}

static Form *form_slot(const Parser *parser, const uint32_t *words) {
    bool is_extended = spirv_opcode_in(words) == SpvOpExtInst;
    return &parser->forms[hash_mix(*words, words[is_extended ? SPIRV_EXTENDED_NUMBER : 0]) %
                          FORM_SLOTS];
}

static void remember_form(const Parser *parser, Form *form) {
    const SpirvInstruction *instruction = parser->instruction;
    const uint32_t *words = spirv_words(parser->module, instruction);
    // A few instructions of extensions have their result elsewhere.
    bool has_type = instruction->type != 0, has_result = instruction->result != 0;
    const uint8_t *kinds = &parser->kinds[instruction->offset];
    if (instruction->word_count > FORM_WORDS || parser->choice_count > FORM_CHOICES ||
        (has_type && kinds[1] != SpvKindIdResultType) ||
        (has_result && kinds[1 + has_type] != SpvKindIdResult))
        return;
    *form = (Form){.first_word = *words, .has_type = has_type, .has_result = has_result};
    for (uint32_t i = 0; i < FORM_CHOICES; i++) {
        form->choice_at[i] = (uint8_t)(i < parser->choice_count ? parser->choice_at[i] : 0);
        form->choices[i] = words[form->choice_at[i]];
    }
    memcpy(form->kinds, kinds, FORM_WORDS);
    form->kinds[0] = SPIRV_WORD_REPEATS;
    for (uint32_t i = 1; i < FORM_WORDS; i++)
        form->is_id[i] = spirv_is_id((SpirvKind)kinds[i]);
}

// It reads past the instruction's end, so that no branch depends on the length.
static bool take_form(Parser *parser, const Form *form, const uint32_t *words) {
    uint32_t differs = *words ^ form->first_word;
    for (uint32_t i = 0; i < FORM_CHOICES; i++)
        differs |= words[form->choice_at[i]] ^ form->choices[i];
    for (uint32_t i = 0; i < FORM_WORDS; i++)
        differs |= form->is_id[i] & (words[i] == 0);
    if (differs)
        return false;
    SpirvInstruction *instruction = parser->instruction;
    instruction->type = words[1] * form->has_type;
    instruction->result = words[1 + form->has_type] * form->has_result;
    memcpy(&parser->kinds[instruction->offset], form->kinds, FORM_WORDS);
    return true;
}

static bool read_by_form(Parser *parser) {
    const uint32_t *words = spirv_words(parser->module, parser->instruction);
    if (parser->instruction->offset + FORM_WORDS > parser->module->word_count)
        return read_instruction(parser);
    Form *form = form_slot(parser, words);
    if (take_form(parser, form, words))
        return true;
    parser->choice_count = 0;
    if (!read_instruction(parser))
        return false;
    remember_form(parser, form);
    return true;
}

// Reads `count` instructions from the parser's `end` on, after those that the module has.
static bool read_instructions(Parser *parser, uint32_t count) {
    SpirvModule *module = parser->module;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t *words = &module->words[parser->end];
        parser->instruction =
            (SpirvInstruction *)&module->instructions[module->instruction_count++];
        *parser->instruction = (SpirvInstruction){.offset = parser->end,
                                                  .opcode = (uint16_t)spirv_opcode_in(words),
                                                  .word_count = (uint16_t)spirv_length_in(words)};
        parser->end += parser->instruction->word_count;
        if (!(parser->forms ? read_by_form(parser) : read_instruction(parser)) ||
            (parser->instruction->result != 0 && !define_result(parser)))
            return false;
    }
    return true;
}

static uint32_t swap_bytes(uint32_t word) {
    return word << 24 | (word & 0xFF00) << 8 | (word >> 8 & 0xFF00) | word >> 24;
}

static bool read_header(Job *job, const void *bytes, size_t size, SpirvModule *module) {
    uint32_t magic = 0;
    if (size >= sizeof magic)
        memcpy(&magic, bytes, sizeof magic);
    const char *problem = NULL;
    if (magic != SPIRV_MAGIC && swap_bytes(magic) != SPIRV_MAGIC)
        problem = "it does not start with the magic number";
    else if (size % sizeof(uint32_t) != 0)
        problem = "its size is not a multiple of 4 bytes";
    else if (size < SPIRV_HEADER_WORDS * sizeof(uint32_t))
        problem = "it ends inside the header";
    else if (size > INT32_MAX)
        problem = "it is larger than 2 GiB";
    if (problem) {
        job_error(job, 0, "this is not a SPIR-V module: %s", problem);
        return false;
    }
    uint32_t count = (uint32_t)(size / sizeof(uint32_t));
    const uint32_t *words = bytes;
    if (magic != SPIRV_MAGIC || (uintptr_t)bytes % sizeof(uint32_t) != 0) {
        uint32_t *copy = arena_copy(&job->arena, bytes, size);
        for (uint32_t i = 0; magic != SPIRV_MAGIC && i < count; i++)
            copy[i] = swap_bytes(copy[i]);
        words = copy;
    }
    *module = (SpirvModule){.words = words,
                            .word_count = count,
                            .version = words[SPIRV_HEADER_VERSION],
                            .generator = words[SPIRV_HEADER_GENERATOR],
                            .bound = words[SPIRV_HEADER_BOUND],
                            .schema = words[SPIRV_HEADER_SCHEMA]};
    return true;
}

static bool count_instructions(Job *job, const SpirvModule *module, uint32_t *count) {
    *count = 0;
    for (uint32_t at = SPIRV_HEADER_WORDS; at < module->word_count; ++*count) {
        uint32_t length = module->words[at] >> 16;
        if (length == 0 || length > module->word_count - at) {
            job_error(job, 0, "the instruction at word %u %s", at,
                      length ? "runs past the end of the module" : "has a word count of 0");
            return false;
        }
        at += length;
    }
    return true;
}

bool spirv_parse(Job *job, const void *bytes, size_t size, SpirvParseMode mode,
                 SpirvModule *module) {
    uint32_t count;
    if (!read_header(job, bytes, size, module) || !count_instructions(job, module, &count))
        return false;
    Parser parser = {.job = job, .module = module, .mode = mode, .end = SPIRV_HEADER_WORDS};
    SpirvInstruction *instructions =
        arena_alloc_raw(&job->arena, (SPIRV_PRELUDE_ROOM + (size_t)count) * sizeof *instructions);
    uint8_t *kinds = arena_alloc_raw(&job->arena, SPIRV_PRELUDE_ROOM + module->word_count);
    memset(kinds, SPIRV_WORD_CONTINUES, SPIRV_PRELUDE_ROOM + module->word_count);
    module->kinds = parser.kinds = kinds + SPIRV_PRELUDE_ROOM;
    module->instructions = instructions + SPIRV_PRELUDE_ROOM;
    module->dense_id_limit = min_u32(module->bound, module->word_count * 2);
    module->dense_definitions = NEW_ARRAY(&job->arena, uint32_t, module->dense_id_limit);
    ArenaMark mark = arena_mark(&job->scratch);
    parser.forms = NEW_ARRAY(&job->scratch, Form, FORM_SLOTS);
    bool is_parsed = read_instructions(&parser, count);
    arena_rewind(&job->scratch, mark);
    return is_parsed;
}

bool spirv_parse_prelude(Job *job, SpirvModule *module, const uint32_t *words, uint32_t size) {
    if (size > SPIRV_PRELUDE_ROOM || module->sparse_definitions.count > 0)
        return false;
    uint32_t count = 0, old_count = module->instruction_count;
    for (uint32_t at = 0; at < size; at += spirv_length_in(&words[SPIRV_HEADER_WORDS + at]))
        count++;
    SpirvInstruction *old = (SpirvInstruction *)module->instructions;
    for (uint32_t i = 0; i < old_count; i++)
        old[i].offset += size;
    for (uint32_t id = 0, limit = module->dense_id_limit; id < limit; id++)
        module->dense_definitions[id] += module->dense_definitions[id] != 0 ? count : 0;
    module->words = words;
    module->word_count += size;
    module->kinds -= size;
    module->instructions -= count;
    module->instruction_count = 0;
    Parser parser = {.job = job,
                     .module = module,
                     .mode = SPIRV_PARSE_KEEP_UNKNOWN,
                     .kinds = (uint8_t *)module->kinds,
                     .end = SPIRV_HEADER_WORDS};
    bool is_parsed = read_instructions(&parser, count);
    module->instruction_count += old_count;
    return is_parsed;
}
