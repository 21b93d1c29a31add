// Indexes annotations in one map, from a target and a kind to the offset of the operands.
#include "spirv/core/annotations.h"

// No struct has such a member, and no decoration has such a number.
enum { MODE_MEMBER = SPIRV_NO_MEMBER - 1, NAME_KIND = UINT16_MAX };

// One kind of decoration that a group has. Listing each once bounds the cost of applying it.
typedef struct GroupKind {
    uint32_t kind;
    Ordinal next;
} GroupKind;

typedef struct Indexer {
    Arena *arena;
    SpirvAnnotations found;
    Map first_kinds; // from a group to an Ordinal in `kinds`
    VEC(GroupKind) kinds;
} Indexer;

static uint64_t key_of(SpirvId id, uint32_t member, uint32_t kind) {
    return (uint64_t)id << 32 | member << 16 | kind;
}

static const uint32_t *find(const SpirvAnnotations *annotations, uint64_t key) {
    uint32_t offset = map_get(&annotations->offsets, key);
    return offset ? annotations->module->words + offset : NULL;
}

const uint32_t *spirv_decoration(const SpirvAnnotations *annotations, SpirvId id, uint32_t member,
                                 SpvDecoration decoration) {
    return find(annotations, key_of(id, member, decoration));
}

const char *spirv_given_name(const SpirvAnnotations *annotations, SpirvId id, uint32_t member) {
    const uint32_t *name = find(annotations, key_of(id, member, NAME_KIND));
    return name ? (const char *)name : "";
}

const uint32_t *spirv_execution_mode(const SpirvAnnotations *annotations, SpirvId function,
                                     SpvExecutionMode mode) {
    return find(annotations, key_of(function, MODE_MEMBER, mode));
}

static void record(Indexer *indexer, uint64_t key, const uint32_t *operands) {
    map_put(indexer->arena, &indexer->found.offsets, key,
            (uint32_t)(operands - indexer->found.module->words));
}

static void annotate_member(Indexer *indexer, SpirvId id, uint32_t member, uint32_t kind,
                            const uint32_t *operands) {
    if (member < MODE_MEMBER)
        record(indexer, key_of(id, member, kind), operands);
}

static void decorate(Indexer *indexer, SpirvId id, uint32_t kind, const uint32_t *operands) {
    const SpirvInstruction *target = spirv_definition(indexer->found.module, id);
    uint64_t key = key_of(id, SPIRV_NO_MEMBER, kind);
    bool is_group = target && target->opcode == SpvOpDecorationGroup;
    if (is_group && !find(&indexer->found, key)) {
        vec_push(indexer->arena, &indexer->kinds,
                 (GroupKind){kind, map_get(&indexer->first_kinds, id)});
        map_put(indexer->arena, &indexer->first_kinds, id, indexer->kinds.count);
    }
    if (!is_group && kind == SpvDecorationBuiltIn && *operands == SpvBuiltInWorkgroupSize)
        indexer->found.workgroup_size = id;
    record(indexer, key, operands);
}

static void apply_group(Indexer *indexer, const uint32_t *words, uint32_t count, bool to_members) {
    for (Ordinal at = map_get(&indexer->first_kinds, words[SPIRV_GROUP]); at;
         at = vec_nth(&indexer->kinds, at).next) {
        uint32_t kind = vec_nth(&indexer->kinds, at).kind;
        const uint32_t *operands =
            find(&indexer->found, key_of(words[SPIRV_GROUP], SPIRV_NO_MEMBER, kind));
        for (uint32_t word = SPIRV_GROUP_TARGETS; word < count; word += 1U + to_members) {
            if (to_members)
                annotate_member(indexer, words[word], words[word + 1], kind, operands);
            else
                decorate(indexer, words[word], kind, operands);
        }
    }
}

static void index_instruction(Indexer *indexer, const SpirvInstruction *instruction) {
    const uint32_t *words = spirv_words(indexer->found.module, instruction);
    switch (instruction->opcode) {
    case SpvOpName:
        record(indexer, key_of(words[SPIRV_TARGET], SPIRV_NO_MEMBER, NAME_KIND),
               words + SPIRV_NAME_TEXT);
        break;
    case SpvOpMemberName:
        annotate_member(indexer, words[SPIRV_TARGET], words[SPIRV_TARGET_MEMBER], NAME_KIND,
                        words + SPIRV_MEMBER_NAME_TEXT);
        break;
    case SpvOpDecorate:
    case SpvOpDecorateString:
        decorate(indexer, words[SPIRV_TARGET], words[SPIRV_DECORATION_KIND],
                 words + SPIRV_DECORATION_OPERANDS);
        break;
    case SpvOpMemberDecorate:
    case SpvOpMemberDecorateString:
        annotate_member(indexer, words[SPIRV_TARGET], words[SPIRV_TARGET_MEMBER],
                        words[SPIRV_MEMBER_DECORATION_KIND],
                        words + SPIRV_MEMBER_DECORATION_OPERANDS);
        break;
    case SpvOpGroupDecorate:
    case SpvOpGroupMemberDecorate:
        apply_group(indexer, words, instruction->word_count,
                    instruction->opcode == SpvOpGroupMemberDecorate);
        break;
    case SpvOpExecutionMode:
    case SpvOpExecutionModeId: {
        uint32_t mode = words[SPIRV_MODE_KIND] == SpvExecutionModeLocalSizeId
                            ? SpvExecutionModeLocalSize
                            : words[SPIRV_MODE_KIND];
        record(indexer, key_of(words[SPIRV_MODE_FUNCTION], MODE_MEMBER, mode),
               words + SPIRV_MODE_KIND);
        break;
    }
    default:
        break;
    }
}

SpirvAnnotations spirv_index_annotations(Arena *arena, const SpirvModule *module) {
    Indexer indexer = {.arena = arena, .found.module = module};
    for (uint32_t i = 0; i < module->instruction_count; i++)
        index_instruction(&indexer, &module->instructions[i]);
    return indexer.found;
}
