// The assembler. Lines mean nothing in its syntax: an instruction starts at "%id =" or at an
// opcode's name, and the grammar says how to read each word after that.
#include "base/number.h"
#include "spirv/core/literal.h"
#include "spirv/core/operands.h"
#include "spirv/core/text.h"

typedef struct Assembler {
    Job *job;
    Str text;
    SourceLoc start;
    Str word, next_word; // empty at the end of the text
    Words out;
    Index entries; // by kind and name: Ordinals among the grammar's entries, and then its aliases
    Map ids;       // by the Atom of a name
    bool keeps_numbers;
    Map numbers; // the ids that the text gives by number
    uint32_t next_id, bound;
    Map definitions; // from an id to the offset of its instruction in `out`
    Map types;       // from a value to its type
    Map sets;        // from an imported set to its SpirvKind

    // The instruction being read.
    uint32_t first;
    Str result;      // its name, until it has been put
    SpirvId defined; // and then its id
    SpirvOperandCursor cursor;
} Assembler;

PRINTF_LIKE(3, 4)
_Noreturn static void fail(Assembler *assembler, Str at, const char *format, ...) {

    va_list values;
    va_start(values, format);
    const char *message = str_vformat(&assembler->job->arena, format, values);
    va_end(values);
    job_fatal(assembler->job, assembler->start + (SourceLoc)(at.data - assembler->text.data), "%s",
              message);
}

static Str word_after(const Assembler *assembler, Str previous) {
    const char *at = previous.data + previous.length;
    const char *end = assembler->text.data + assembler->text.length;
    for (bool in_comment = false; at < end && (in_comment || *at == ';' || char_is_blank(*at));
         at++)
        in_comment = (in_comment || *at == ';') && *at != '\n';
    const char *start = at;
    for (bool in_string = false; at < end && (in_string || (*at != ';' && !char_is_blank(*at)));
         at++) {
        if (*at == '\\' && at + 1 < end)
            at++;
        else if (*at == '"')
            in_string = !in_string;
    }
    return (Str){start, (size_t)(at - start)};
}

static Str take_word(Assembler *assembler) {
    Str word = assembler->word;
    assembler->word = assembler->next_word;
    assembler->next_word = word_after(assembler, assembler->word);
    return word;
}

static bool starts_with(Str word, char character) {
    return word.length > 0 && word.data[0] == character;
}

static bool has_operand(const Assembler *assembler) {
    Str word = assembler->word;
    if (word.length == 0 || str_equal(assembler->next_word, STR("=")))
        return false;
    bool is_opcode =
        str_take_prefix(&word, "Op") && word.length && word.data[0] >= 'A' && word.data[0] <= 'Z';
    return !is_opcode;
}

static const SpirvEntry *indexed_entry(uint32_t index, Str *name) {
    bool is_alias = index >= SPIRV_ENTRY_COUNT;
    const SpirvAlias *alias = &spirv_aliases[is_alias ? index - SPIRV_ENTRY_COUNT : 0];
    const SpirvEntry *entry = &spirv_entries[is_alias ? alias->entry : index];
    *name = str_of(spirv_name(is_alias ? alias->name : entry->name));
    return entry;
}

static uint32_t hash_name(SpirvKind kind, Str name) {
    return hash_mix(hash_bytes(name.data, name.length), kind);
}

static void index_grammar(Assembler *assembler) {
    Arena *arena = &assembler->job->arena;
    index_reserve(arena, &assembler->entries, SPIRV_ENTRY_COUNT + SPIRV_ALIAS_COUNT);
    for (uint32_t i = 0; i < SPIRV_ENTRY_COUNT + SPIRV_ALIAS_COUNT; i++) {
        Str name;
        const SpirvEntry *entry = indexed_entry(i, &name);
        index_add(arena, &assembler->entries, hash_name(entry->kind, name), i + 1);
    }
}

static const SpirvEntry *find_entry(const Assembler *assembler, SpirvKind kind, Str name) {
    IndexProbe probe = index_probe(&assembler->entries, hash_name(kind, name));
    for (Ordinal item; (item = index_next(&assembler->entries, &probe)) != 0;) {
        Str candidate;
        const SpirvEntry *entry = indexed_entry(item - 1, &candidate);
        if (entry->kind == kind && str_equal(candidate, name))
            return entry;
    }
    return NULL;
}

static const SpirvEntry *expect_entry(Assembler *assembler, SpirvKind kind, Str name) {
    const SpirvEntry *entry = find_entry(assembler, kind, name);
    if (!entry)
        fail(assembler, name, "'%.*s' is not a known %s%s", STR_ARG(name),
             spirv_name(spirv_kinds[kind].name),
             spirv_kinds[kind].category == SPIRV_SET ? " instruction" : "");
    return entry;
}

static void put(Assembler *assembler, uint32_t word) {
    vec_push(&assembler->job->arena, &assembler->out, word);
}

// 0 unless the word is an id such as %7.
static uint32_t id_number(Str word) {
    uint64_t number;
    bool is_number = str_take_prefix(&word, "%") && number_parse_unsigned(word, 10, &number);
    return is_number && number < UINT32_MAX ? (uint32_t)number : 0;
}

static SpirvId number_id(Assembler *assembler, Str word) {
    for (size_t i = 1; i < word.length; i++) {
        char character = word.data[i];
        bool is_letter = (character | ' ') >= 'a' && (character | ' ') <= 'z';
        if (!is_letter && character != '_' && !char_is_digit(character))
            fail(assembler, word, "an id's name may hold only letters, digits and underscores");
    }
    SpirvId id = assembler->keeps_numbers ? id_number(word) : 0;
    if (id == 0) {
        do
            id = ++assembler->next_id;
        while (map_get(&assembler->numbers, id));
    }
    assembler->bound = max_u32(assembler->bound, id + 1);
    return id;
}

static SpirvId put_id(Assembler *assembler, Str word) {
    if (!starts_with(word, '%') || word.length == 1)
        fail(assembler, word, "expected an id such as %%name, and found '%.*s'", STR_ARG(word));
    Atom name = atom_intern(&assembler->job->atoms, word);
    SpirvId id = map_get(&assembler->ids, name);
    if (!id) {
        id = number_id(assembler, word);
        map_put(&assembler->job->arena, &assembler->ids, name, id);
    }
    put(assembler, id);
    return id;
}

static void put_result(Assembler *assembler) {
    Arena *arena = &assembler->job->arena;
    bool has_type = assembler->out.count == assembler->first + 2;
    SpirvId id = put_id(assembler, assembler->result);
    if (has_type)
        map_put(arena, &assembler->types, id, assembler->out.items[assembler->first + 1]);
    assembler->defined = id;
    assembler->result.length = 0;
}

static void put_string(Assembler *assembler, Str word) {
    Text string = {.arena = &assembler->job->arena};
    size_t at = 1;
    for (; at < word.length && word.data[at] != '"'; at++) {
        at += word.data[at] == '\\' && at + 1 < word.length;
        if (word.data[at] == '\0')
            fail(assembler, word, "a string cannot hold a null character");
        text_putc(&string, word.data[at]);
    }
    if (!starts_with(word, '"') || at != word.length - 1)
        fail(assembler, word, "expected one string between double quotes");
    spirv_append_string(&assembler->job->arena, &assembler->out, text_finish(&string));
}

static void put_number(Assembler *assembler, Str word, SpirvNumberFormat format) {
    uint64_t bits;
    if (format.width == 0 || format.width > 64)
        fail(assembler, word, "a number of %u bits can only be written as !WORD", format.width);
    if (!spirv_parse_number(word, format, &bits))
        fail(assembler, word, "expected a %u-bit %s, and found '%.*s'", format.width,
             format.exponent_bits ? "float"
             : format.is_signed   ? "integer"
                                  : "unsigned integer",
             STR_ARG(word));
    put(assembler, (uint32_t)bits);
    if (format.width > 32)
        put(assembler, (uint32_t)(bits >> 32));
}

static void put_word(Assembler *assembler, Str word) {
    put_number(assembler, word,
               (SpirvNumberFormat){.width = 32, .is_signed = starts_with(word, '-')});
}

// Null unless the id was defined, whole, by that opcode.
static const uint32_t *defined_by(const Assembler *assembler, SpirvId id, SpvOpcode opcode,
                                  uint32_t word_count) {
    uint32_t offset = map_get(&assembler->definitions, id);
    const uint32_t *words = assembler->out.items + offset;
    return offset && spirv_opcode_in(words) == opcode && spirv_length_in(words) >= word_count
               ? words
               : NULL;
}

static void put_typed_number(Assembler *assembler, Str word) {
    const uint32_t *words = assembler->out.items + assembler->first;
    bool is_switch = *words == SpvOpSwitch;
    SpirvId type_id = is_switch ? map_get(&assembler->types, words[SPIRV_SWITCH_SELECTOR])
                                : words[SPIRV_RESULT_TYPE];
    const uint32_t *type = defined_by(assembler, type_id, SpvOpTypeInt, 4);
    if (!type && !is_switch)
        type = defined_by(assembler, type_id, SpvOpTypeFloat, 3);
    if (!type)
        fail(assembler, word, "the %s must be defined earlier, and be a scalar %s",
             is_switch ? "selector" : "type", is_switch ? "integer" : "integer or float");
    put_number(assembler, word, spirv_number_format(type));
}

static void put_extended_instruction(Assembler *assembler, Str word) {
    const uint32_t *import =
        defined_by(assembler, vec_last(&assembler->out), SpvOpExtInstImport, 3);
    if (!import)
        fail(assembler, word, "the instruction set must be an earlier OpExtInstImport");
    SpirvKind set = map_get(&assembler->sets, import[SPIRV_DECLARED_ID]);
    const SpirvEntry *entry = NULL;
    if (char_is_digit(word.data[0])) {
        put_word(assembler, word);
        entry = set ? spirv_entry(set, vec_last(&assembler->out)) : NULL;
    } else if (set) {
        entry = expect_entry(assembler, set, word);
        put(assembler, entry->value);
    } else {
        fail(assembler, word, "this set's instructions have no known names; give the number");
    }
    if (entry)
        spirv_cursor_start_extended(&assembler->cursor, entry);
    else
        spirv_cursor_start_ids(&assembler->cursor);
}

static void put_operation(Assembler *assembler, Str word) {
    Str name = str_of(str_format(&assembler->job->arena, "Op%.*s", STR_ARG(word)));
    const SpirvEntry *entry = find_entry(assembler, SpvKindOpcode, name);
    if (!entry || !spirv_cursor_enter_operation(&assembler->cursor, entry->value))
        fail(assembler, word, "'%.*s' is not an operation on constants", STR_ARG(word));
    put(assembler, entry->value);
}

static void put_enumerant(Assembler *assembler, SpirvKind kind, Str word) {
    bool is_mask = spirv_kinds[kind].category == SPIRV_MASK;
    uint32_t value = 0;
    do {
        const char *bar = is_mask ? memchr(word.data, '|', word.length) : NULL;
        Str name = {word.data, bar ? (size_t)(bar - word.data) : word.length};
        if (!is_mask || !str_equal(name, STR("None")))
            value |= expect_entry(assembler, kind, name)->value;
        word = (Str){word.data + name.length, word.length - name.length};
    } while (str_take_prefix(&word, "|"));
    spirv_cursor_enter_value(&assembler->cursor, kind, value);
    put(assembler, value);
}

static void put_operand(Assembler *assembler, SpirvKind kind, Str word) {
    if (spirv_is_id(kind))
        put_id(assembler, word);
    else if (kind == SpvKindLiteralInteger)
        put_number(assembler, word, (SpirvNumberFormat){.width = 32});
    else if (kind == SpvKindLiteralFloat)
        put_number(assembler, word, (SpirvNumberFormat){.width = 32, .exponent_bits = 8});
    else if (kind == SpvKindLiteralString)
        put_string(assembler, word);
    else if (kind == SpvKindLiteralContextDependentNumber)
        put_typed_number(assembler, word);
    else if (kind == SpvKindLiteralExtInstInteger)
        put_extended_instruction(assembler, word);
    else if (kind == SpvKindLiteralSpecConstantOpInteger)
        put_operation(assembler, word);
    else
        put_enumerant(assembler, kind, word);
}

// After a raw word, written !N, the grammar no longer applies, and each word speaks for itself.
static void put_loose_operands(Assembler *assembler) {
    while (has_operand(assembler)) {
        Str word = take_word(assembler);
        bool is_raw = str_take_prefix(&word, "!");
        if (!is_raw && starts_with(word, '%'))
            put_id(assembler, word);
        else if (!is_raw && starts_with(word, '"'))
            put_string(assembler, word);
        else if (!is_raw && memchr(word.data, '.', word.length))
            put_number(assembler, word, (SpirvNumberFormat){.width = 32, .exponent_bits = 8});
        else
            put_word(assembler, word);
    }
}

static void read_operands(Assembler *assembler, Str opcode) {
    bool is_loose = false;
    for (const SpirvOperand *operand; (operand = spirv_cursor_peek(&assembler->cursor)) != NULL;) {
        if (operand->kind == SpvKindIdResult) {
            if (assembler->result.length == 0)
                fail(assembler, opcode, "%.*s needs '%%name =' before it", STR_ARG(opcode));
            spirv_cursor_take(&assembler->cursor);
            put_result(assembler);
            continue;
        }
        if (is_loose || (!has_operand(assembler) && operand->quantifier != SPIRV_ONE))
            break;
        if (!has_operand(assembler))
            fail(assembler, opcode, "%.*s lacks its operand '%s'", STR_ARG(opcode),
                 spirv_name(operand->name ? operand->name : spirv_kinds[operand->kind].name));
        SpirvKind kind = spirv_cursor_take(&assembler->cursor);
        Str word = take_word(assembler);
        is_loose = str_take_prefix(&word, "!");
        if (is_loose)
            put_word(assembler, word);
        else
            put_operand(assembler, kind, word);
    }
    if (is_loose)
        put_loose_operands(assembler);
    if (assembler->result.length)
        fail(assembler, assembler->result, "%.*s has no result", STR_ARG(opcode));
}

// OpUnknown(OPCODE, WORD_COUNT), and then the other words as numbers. `rest` follows the bracket.
static void read_unknown(Assembler *assembler, Str rest) {
    const char *end = assembler->text.data + assembler->text.length;
    const char *comma = memchr(rest.data, ',', rest.length);
    Str count = comma ? word_after(assembler, (Str){comma, 1}) : (Str){end, 0};
    uint64_t numbers[2];
    if (count.length < 2 || count.data[count.length - 1] != ')' ||
        !number_parse_unsigned((Str){rest.data, (size_t)(comma - rest.data)}, 10, &numbers[0]) ||
        !number_parse_unsigned((Str){count.data, count.length - 1}, 10, &numbers[1]) ||
        (numbers[0] | numbers[1]) > UINT16_MAX)
        fail(assembler, rest, "expected OpUnknown(OPCODE, WORD_COUNT)");
    if (count.data == assembler->word.data)
        take_word(assembler);
    put(assembler, (uint32_t)(numbers[1] << 16 | numbers[0]));
    for (uint64_t i = 1; i < numbers[1]; i++)
        put_word(assembler, take_word(assembler));
}

static void note_import(Assembler *assembler, Str opcode) {
    const uint32_t *words = assembler->out.items + assembler->first;
    size_t room = (assembler->out.count - assembler->first - SPIRV_IMPORT_NAME) * sizeof *words;
    if (!memchr(&words[SPIRV_IMPORT_NAME], 0, room))
        return; // raw words
    Str name = spirv_string(&words[SPIRV_IMPORT_NAME]);
    SpirvKind set;
    if (spirv_find_set(name, &set))
        map_put(&assembler->job->arena, &assembler->sets, words[SPIRV_DECLARED_ID], set);
    else if (!spirv_is_non_semantic(name))
        fail(assembler, opcode, "\"%s\" is not a known instruction set", name.data);
}

static void read_instruction(Assembler *assembler) {
    assembler->first = assembler->out.count;
    assembler->defined = 0;
    if (str_equal(assembler->next_word, STR("="))) {
        assembler->result = take_word(assembler);
        take_word(assembler);
    } else if (starts_with(assembler->word, '!')) {
        put_loose_operands(assembler);
        return;
    }
    Str opcode = take_word(assembler);
    if (assembler->result.length == 0 && str_take_prefix(&opcode, "OpUnknown(")) {
        read_unknown(assembler, opcode);
        return;
    }
    if (!starts_with(opcode, 'O'))
        fail(assembler, opcode, "expected an instruction, and found '%.*s'", STR_ARG(opcode));
    const SpirvEntry *entry = expect_entry(assembler, SpvKindOpcode, opcode);
    put(assembler, entry->value);
    spirv_cursor_start(&assembler->cursor, entry);
    read_operands(assembler, opcode);
    uint32_t count = assembler->out.count - assembler->first;
    if (count > SPIRV_MAX_INSTRUCTION_WORDS)
        fail(assembler, opcode, "this instruction has %u words, and the limit is %d", count,
             SPIRV_MAX_INSTRUCTION_WORDS);
    assembler->out.items[assembler->first] |= count << 16;
    if (entry->value == SpvOpExtInstImport)
        note_import(assembler, opcode);
    if (assembler->defined)
        map_put(&assembler->job->arena, &assembler->definitions, assembler->defined,
                assembler->first);
}

Words spirv_assemble(Job *job, const char *path, Str text, SpirvVersion version,
                     bool keeps_numbers) {
    enum { BOUND_WORD = 3 };
    Assembler assembler = {.job = job, .text = text, .keeps_numbers = keeps_numbers, .bound = 1};
    assembler.start =
        source_enter_file(&job->sources, source_add_file(&job->sources, path, text), 0);
    if (assembler.start == 0)
        job_fatal(job, 0, "'%s' is too large", path);
    index_grammar(&assembler);
    assembler.word = word_after(&assembler, (Str){text.data, 0});
    assembler.next_word = word_after(&assembler, assembler.word);
    for (Str word = assembler.word; keeps_numbers && word.length;
         word = word_after(&assembler, word))
        map_put(&job->arena, &assembler.numbers, id_number(word), true);

    const uint32_t header[SPIRV_HEADER_WORDS] = {SPIRV_MAGIC, spirv_version_word(version)};
    for (size_t i = 0; i < COUNT_OF(header); i++)
        put(&assembler, header[i]);
    while (assembler.word.length)
        read_instruction(&assembler);
    assembler.out.items[BOUND_WORD] = assembler.bound;
    return assembler.out;
}
