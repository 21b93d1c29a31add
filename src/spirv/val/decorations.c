// Gathers the decorations of each id and member, those of groups included.
#include "spirv/val/passes.h"

static void check_conflicts(Validator *v, uint32_t kind, uint64_t present) {
    static const uint16_t opposites[][2] = {
        {SpvDecorationRowMajor, SpvDecorationColMajor},
        {SpvDecorationBlock, SpvDecorationBufferBlock},
        {SpvDecorationRestrict, SpvDecorationAliased},
        {SpvDecorationRestrictPointer, SpvDecorationAliasedPointer},
        {SpvDecorationFPFastMathMode, SpvDecorationNoContraction},
        {SpvDecorationOffset, SpvDecorationOffsetIdEXT},
        {SpvDecorationArrayStride, SpvDecorationArrayStrideIdEXT},
    };
    REQUIRE(!(present & decoration_bit(kind)) || kind == SpvDecorationFuncParamAttr,
            "the target already has %s", decoration_name(kind));
    for (size_t i = 0; i < COUNT_OF(opposites); i++) {
        for (size_t side = 0; side < 2; side++)
            REQUIRE(kind != opposites[i][side] || !(present & decoration_bit(opposites[i][!side])),
                    "%s and %s exclude each other", decoration_name(opposites[i][0]),
                    decoration_name(opposites[i][1]));
    }
}

static void keep_value(Validator *v, Decorations *summary, const Decoration *decoration) {
    const uint32_t *operands = decoration->operands;
    switch (decoration->kind) {
    case SpvDecorationBuiltIn:
        summary->built_in = *operands;
        break;
    case SpvDecorationLocation:
        summary->location = *operands;
        break;
    case SpvDecorationComponent:
        summary->component = *operands;
        break;
    case SpvDecorationIndex:
        summary->index = *operands;
        break;
    case SpvDecorationStream:
        summary->stream = *operands;
        break;
    case SpvDecorationOffset:
        summary->offset = *operands;
        break;
    case SpvDecorationArrayStride:
    case SpvDecorationMatrixStride:
        summary->stride = *operands;
        break;
    case SpvDecorationLinkageAttributes:
        summary->linkage = words_at(v, decoration->source)[decoration->source->word_count - 1];
        break;
    default:
        break;
    }
}

static void apply(Validator *v, Decoration decoration) {
    const Instruction *target = definition(v, decoration.target);
    const Decorations **slot = &node_at(v, target)->decorations;
    if (decoration.member != NOTHING) {
        Type *type = node_at(v, target)->type;
        REQUIRE(target->opcode == SpvOpTypeStruct, "only a struct has members");
        REQUIRE(decoration.member < type->count, "the struct has no member %u", decoration.member);
        slot = &type->members[decoration.member].decorations;
    }
    if (*slot == v->no_type.decorations)
        *slot = NEW(v->arena, Decorations);
    else
        check_conflicts(v, decoration.kind, (*slot)->bits);
    Decorations *summary = (Decorations *)*slot;
    uint64_t bit = decoration_bit(decoration.kind);
    // A group keeps only what a rule looks for, and each once, which bounds the cost of applying
    // it.
    if (target->opcode == SpvOpDecorationGroup && !(bit & ~summary->bits))
        return;
    summary->bits |= bit;
    keep_value(v, summary, &decoration);
    decoration.previous = summary->last;
    vec_push(v->arena, &v->decorations, decoration);
    summary->last = v->decorations.count;
}

static void apply_group(Validator *v, bool to_members) {
    REQUIRE(opcode_of(v, v->words[SPIRV_GROUP]) == SpvOpDecorationGroup,
            "%s is not a decoration group", spirv_id_name(v, v->words[SPIRV_GROUP]));
    const Decorations *group = node_of(v, v->words[SPIRV_GROUP])->decorations;
    for (uint32_t word = SPIRV_GROUP_TARGETS; word < v->at->word_count; word += 1U + to_members) {
        const Instruction *target = definition(v, v->words[word]);
        REQUIRE(target->opcode != SpvOpDecorationGroup, "a group cannot be applied to a group");
        REQUIRE(!to_members ||
                    (target->opcode == SpvOpTypeStruct &&
                     v->words[word + 1] < spirv_count_from(target, SPIRV_STRUCT_MEMBERS)),
                "%s is not a struct with a member %u", spirv_id_name(v, target->result),
                v->words[word + 1]);
        for (Ordinal i = group->last; i; i = vec_nth(&v->decorations, i).previous) {
            Decoration decoration = vec_nth(&v->decorations, i);
            decoration.target = target->result;
            decoration.member = to_members ? v->words[word + 1] : NOTHING;
            apply(v, decoration);
        }
    }
}

void spirv_read_decoration(Validator *v) {
    uint32_t opcode = v->at->opcode;
    if (opcode == SpvOpDecorationGroup)
        return;
    if (opcode == SpvOpGroupDecorate || opcode == SpvOpGroupMemberDecorate) {
        apply_group(v, opcode == SpvOpGroupMemberDecorate);
        return;
    }
    bool is_member = opcode == SpvOpMemberDecorate || opcode == SpvOpMemberDecorateString ||
                     opcode == SpvOpMemberDecorateIdEXT;
    uint32_t word = is_member ? SPIRV_MEMBER_DECORATION_KIND : SPIRV_DECORATION_KIND;
    REQUIRE(!is_member || v->words[SPIRV_TARGET_MEMBER] != NOTHING,
            "the struct has no such member");
    bool has_ids = word + 1 < v->at->word_count &&
                   spirv_is_id((SpirvKind)v->module->kinds[v->at->offset + word + 1]);
    bool wants_ids = opcode == SpvOpDecorateId || opcode == SpvOpMemberDecorateIdEXT;
    REQUIRE(has_ids == wants_ids || (has_ids && v->words[word] > SpvDecorationUserTypeGOOGLE),
            "the decorations whose operands are ids, and no others, take OpDecorateId");
    REQUIRE(opcode != SpvOpMemberDecorateIdEXT || v->words[word] == SpvDecorationOffsetIdEXT,
            "the decoration must be OffsetIdEXT");
    if (wants_ids) {
        const Instruction *target = definition(v, v->words[SPIRV_TARGET]);
        REQUIRE(target->opcode != SpvOpDecorationGroup,
                "a group cannot have a decoration with ids");
        REQUIRE(definition(v, v->words[word + 1]) < target,
                "the decoration's operand must be defined before its target");
    }
    apply(v, (Decoration){v->at, &v->words[word + 1], v->words[word],
                          is_member ? v->words[SPIRV_TARGET_MEMBER] : NOTHING,
                          v->words[SPIRV_TARGET], 0});
}
