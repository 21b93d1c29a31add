// A SPIR-V module, for every tool that takes one. Its generator word chooses their flags.
//
// The mutator follows the grammar, and prefers to put an id in the place of one like it, so that
// many of its modules are valid and reach the WGSL writer.
#include "fuzz.h"
#include "mutation.h"
#include "spirv/core/module.h"
#include "spirv/core/operands.h"

enum { GENERATOR_WORD = 2, BOUND_WORD = 3, FLAG_COUNT = 5 };

typedef UmberResult *Tool(UmberContext *context, const UmberToolInfo *info);

// Gives the tool the flags whose bits are set in `choice`.
static void run(Tool *tool, UmberToolInfo info, const char *const *flags, uint32_t choice) {
    const char *arguments[FLAG_COUNT];
    info.arguments = arguments;
    for (uint32_t i = 0; i < FLAG_COUNT; i++)
        if (flags[i] && (choice >> i & 1))
            arguments[info.argument_count++] = flags[i];
    fuzz_finish(tool(NULL, &info));
}

int LLVMFuzzerTestOneInput(const char *data, size_t size) {
    static const char *const validating[FLAG_COUNT] = {
        "--target-env=vulkan1.4", "--scalar-block-layout", "--before-hlsl-legalization",
        "--relax-struct-store", "--target-env=vulkan1.0"};
    static const char *const listing[FLAG_COUNT] = {"--comment", "--nested-indent", "--offsets",
                                                    "--reorder-blocks", "--handle-unknown-opcodes"};
    static const char *const translating[FLAG_COUNT] = {NULL, "--bind-push-constants=1:2"};
    uint8_t choice = size > 4 * GENERATOR_WORD ? (uint8_t)data[4 * GENERATOR_WORD] : 0;
    UmberToolInfo info = {.struct_size = sizeof info, .input = data, .input_size = size};
    run(umber_validate, info, validating, choice ^ 1U);
    run(umber_disassemble, info, listing, choice);
    run(umber_translate_to_wgsl, info, translating, choice);
    fuzz_finish(umber_reflect(NULL, data, size));
    return 0;
}

typedef struct Edit {
    Mutator *mutator;
    Arena *arena;
    SpirvModule module;
    const SpirvInstruction *at;
    Words words; // that take its place
    SpirvId bound;
} Edit;

static const SpirvInstruction *any_instruction(Edit *edit) {
    return &edit->module.instructions[fuzz_below(edit->mutator, edit->module.instruction_count)];
}

// Tries for an earlier id that has the type of `old`, or its opcode if it has none.
static SpirvId id_like(Edit *edit, SpirvId old) {
    const SpirvInstruction *model = spirv_definition(&edit->module, old);
    uint32_t tries = fuzz_below(edit->mutator, 4) ? 64 : 4;
    SpirvId found = old ? old : 1;
    while (tries-- > 0) {
        const SpirvInstruction *other = any_instruction(edit);
        if (!other->result || other == model || (other > edit->at && model && model < edit->at))
            continue;
        found = other->result;
        if (!model || (model->type ? other->type == model->type : other->opcode == model->opcode))
            break;
    }
    return found;
}

static const SpirvEntry *any_entry(Edit *edit, SpirvKind kind) {
    const SpirvKindInfo *info = &spirv_kinds[kind];
    uint32_t count = fuzz_below(edit->mutator, 2) ? info->entry_count : info->entry_count / 2U;
    return &spirv_entries[info->first_entry + fuzz_below(edit->mutator, count)];
}

static uint32_t operand_like(Edit *edit, SpirvKind kind, uint32_t old) {
    if (kind == SpvKindIdResult)
        return edit->bound++;
    if (spirv_is_id(kind))
        return id_like(edit, old);
    if (kind == SpvKindLiteralSpecConstantOpInteger)
        return any_entry(edit, SpvKindOpcode)->value;
    if ((uint32_t)kind >= SPIRV_KIND_COUNT || spirv_kinds[kind].entry_count == 0)
        return fuzz_number(edit->mutator, old);
    return any_entry(edit, kind)->value ^ (spirv_kinds[kind].category == SPIRV_MASK ? old : 0);
}

static void copy(Edit *edit, const SpirvInstruction *instruction, bool is_new) {
    for (uint32_t at = instruction->offset; at < instruction->offset + instruction->word_count;
         at++) {
        bool is_renamed = is_new && edit->module.kinds[at] == SpvKindIdResult;
        vec_push(edit->arena, &edit->words, is_renamed ? edit->bound++ : edit->module.words[at]);
    }
}

// Writes an instruction with the operands of the current one where they are of the right kind, but
// for word `changed`. With `changed` 0, it has a result of its own.
static void compose(Edit *edit, const SpirvEntry *entry, uint32_t changed) {
    const uint32_t *old = spirv_words(&edit->module, edit->at);
    const uint8_t *kinds = edit->module.kinds + edit->at->offset;
    uint32_t first = edit->words.count;
    uint32_t wanted = edit->at->word_count + (fuzz_below(edit->mutator, 8) == 0);
    SpirvOperandCursor cursor;
    spirv_cursor_start(&cursor, entry);
    vec_push(edit->arena, &edit->words, entry->value);
    const SpirvOperand *next;
    for (uint32_t i = 1; (next = spirv_cursor_peek(&cursor)) != NULL; i++) {
        if (next->quantifier != SPIRV_ONE && i >= wanted)
            break;
        SpirvKind kind = spirv_cursor_take(&cursor);
        bool fits = i < edit->at->word_count && kinds[i] == kind;
        bool is_kept = fits && (kind == SpvKindIdResult ? changed != 0 : i != changed);
        uint32_t word = is_kept ? old[i] : operand_like(edit, kind, fits ? old[i] : 0);
        vec_push(edit->arena, &edit->words, word);
        while (fits && i + 1 < edit->at->word_count && kinds[i + 1] == SPIRV_WORD_CONTINUES)
            vec_push(edit->arena, &edit->words, old[++i]);
        if (kind == SpvKindLiteralSpecConstantOpInteger)
            spirv_cursor_enter_operation(&cursor, word);
        else if (spirv_kinds[kind].entry_count > 0)
            spirv_cursor_enter_value(&cursor, kind, word);
    }
    edit->words.items[first] |= (edit->words.count - first) << 16;
}

static void change_instruction(Edit *edit) {
    Mutator *mutator = edit->mutator;
    const SpirvInstruction *at = edit->at;
    const SpirvEntry *neighbour = spirv_opcode(at->opcode + fuzz_below(mutator, 25) - 12);
    uint32_t word = at->word_count - 1U - fuzz_below(mutator, at->word_count - 1U);
    switch (fuzz_below(mutator, 10)) {
    case 0:
        break;
    case 1:
        copy(edit, fuzz_below(mutator, 2) ? any_instruction(edit) : at, true);
        copy(edit, at, false);
        break;
    case 2:
        compose(edit, any_entry(edit, SpvKindOpcode), 0);
        copy(edit, at, false);
        break;
    case 3:
        compose(edit, neighbour ? neighbour : any_entry(edit, SpvKindOpcode), UINT32_MAX);
        break;
    case 4:
    case 5:
        compose(edit, spirv_opcode(at->opcode), word);
        break;
    default: {
        SpirvKind kind = edit->module.kinds[at->offset + word];
        copy(edit, at, false);
        if (word > 0 && kind != SpvKindIdResult)
            edit->words.items[word] = operand_like(edit, kind, edit->words.items[word]);
    }
    }
}

static Str change_module(Mutator *mutator, Str input) {
    Edit edit = {.mutator = mutator, .arena = &mutator->job.arena};
    const SpirvModule *module = &edit.module;
    if (!spirv_parse(&mutator->job, input.data, input.length, SPIRV_PARSE_STRICT, &edit.module) ||
        module->instruction_count == 0)
        return STR("");
    edit.at = any_instruction(&edit);
    edit.bound = module->bound;
    change_instruction(&edit);

    uint32_t *before = COPY_ARRAY(edit.arena, module->words, edit.at->offset);
    uint32_t after = edit.at->offset + edit.at->word_count;
    before[BOUND_WORD] = edit.bound;
    if (fuzz_below(mutator, 16) == 0)
        before[GENERATOR_WORD] = fuzz_below(mutator, 1 << FLAG_COUNT);
    Text out = {.arena = edit.arena};
    text_append_bytes(&out, before, sizeof(uint32_t) * edit.at->offset);
    text_append_bytes(&out, edit.words.items, sizeof(uint32_t) * edit.words.count);
    text_append_bytes(&out, module->words + after, sizeof(uint32_t) * (module->word_count - after));
    return text_finish(&out);
}

size_t LLVMFuzzerCustomMutator(char *data, size_t size, size_t max_size, unsigned seed) {
    return fuzz_mutate_with(change_module, data, size, max_size, seed);
}
