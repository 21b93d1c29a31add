// Making composites, and taking them apart.
#include "spirv/val/instructions.h"
#include "spirv/val/passes.h"

static bool is_composite(const Type *type) {
    return (type->traits & (VECTOR | MATRIX | COOPERATIVE)) || type->opcode == SpvOpTypeArray ||
           type->opcode == SpvOpTypeStruct;
}

static void check_vector_parts(Validator *v) {
    const Type *result = v->result;
    uint64_t total = 0;
    bool is_known = result->count != 0;
    REQUIRE(v->at->word_count > SPIRV_SECOND_OPERAND || result->opcode == SpvOpTypeVectorIdEXT ||
                HAS(LongVectorEXT),
            "a vector must be made of at least two parts");
    for (uint32_t word = SPIRV_CONSTITUENTS; word < v->at->word_count; word++) {
        const Type *part = operand_type(v, word);
        REQUIRE(part == result->element ||
                    ((part->traits & VECTOR) && part->element == result->element),
                "%s must be a scalar or vector of %s", spirv_id_name(v, v->words[word]),
                type_name(v, result->element));
        total += part == result->element ? 1 : part->count;
        is_known &= part == result->element || part->count != 0;
    }
    REQUIRE(!is_known || total == result->count, "the vector has %u components, but %u are given",
            result->count, (uint32_t)total);
}

void spirv_check_constituents(Validator *v) {
    const Type *result = v->result;
    uint32_t opcode = v->at->opcode;
    bool is_replicated = replicates(opcode);
    bool is_struct = result->opcode == SpvOpTypeStruct;
    uint32_t given = spirv_count_from(v->at, SPIRV_CONSTITUENTS);
    if (result->opcode == SpvOpTypeTensorARM) {
        spirv_check_tensor_constituents(v);
        return;
    }
    REQUIRE(is_composite(result), "the result must be a composite");
    if (opcode == SpvOpCompositeConstruct && (result->traits & VECTOR)) {
        check_vector_parts(v);
        return;
    }
    uint32_t needed = is_replicated || (result->traits & COOPERATIVE) ? 1 : result->count;
    REQUIRE(given == needed || (!needed && !is_struct), "%s has %u parts, but %u are given",
            type_name(v, result), needed, given);
    spirv_count_steps(v, is_struct ? result->count : 0); // one word may be replicated
    for (uint32_t i = 0; i < (is_struct ? result->count : given); i++)
        spirv_expect_type(v, SPIRV_CONSTITUENTS + (is_replicated ? 0 : i),
                          is_struct ? result->members[i].type : result->element);
}

// The type that the literals from `word` on select.
static const Type *follow_indices(Validator *v, const Type *type, uint32_t word) {
    uint32_t count = v->at->word_count - word;
    REQUIRE(count >= 1 && count <= v->limits[SPIRV_LIMIT_INDEXES],
            "there must be from 1 to %u indices", v->limits[SPIRV_LIMIT_INDEXES]);
    for (; word < v->at->word_count; word++) {
        uint32_t index = v->words[word];
        bool is_struct = type->opcode == SpvOpTypeStruct;
        REQUIRE(is_composite(type) || is_array(type), "%s cannot be indexed", type_name(v, type));
        REQUIRE(index < type->count || (!type->count && !is_struct),
                "the index %u is out of range for %s", index, type_name(v, type));
        type = is_struct ? type->members[index].type : type->element;
    }
    return type;
}

static void check_shuffle(Validator *v, uint32_t first) {
    const Type *left = operand_type(v, first);
    const Type *right = operand_type(v, first + 1);
    REQUIRE(v->at->word_count - first - 2 == v->result->count || !v->result->count,
            "there must be an index for each of the result's %u components", v->result->count);
    for (uint32_t word = first + 2; word < v->at->word_count && left->count && right->count; word++)
        REQUIRE(v->words[word] < (uint64_t)left->count + right->count ||
                    v->words[word] == UINT32_MAX,
                "the index %u is out of range for the two vectors", v->words[word]);
}

void spirv_check_composite(Validator *v) {
    bool is_folded = v->at->opcode == SpvOpSpecConstantOp;
    uint32_t first = SPIRV_FIRST_OPERAND + is_folded;
    const Type *result = v->result;
    switch (is_folded ? v->words[SPIRV_SPEC_OPCODE] : v->at->opcode) {
    case SpvOpCompositeConstruct:
    case SpvOpCompositeConstructReplicateEXT:
        spirv_check_constituents(v);
        break;
    case SpvOpCompositeExtract: {
        const Type *part = follow_indices(v, operand_type(v, first), first + 1);
        REQUIRE(part == result, "the indices select %s, which is not the result's type",
                type_name(v, part));
        break;
    }
    case SpvOpCompositeInsert:
        spirv_expect_type(v, first + 1, result);
        spirv_expect_type(v, first, follow_indices(v, result, first + 2));
        break;
    case SpvOpVectorShuffle:
        check_shuffle(v, first);
        break;
    case SpvOpCopyObject:
        REQUIRE(result->opcode != SpvOpTypeVoid, "a value cannot be void");
        break;
    case SpvOpTranspose:
        REQUIRE(operand_type(v, SPIRV_FIRST_OPERAND)->count == result->element->count &&
                    operand_type(v, SPIRV_FIRST_OPERAND)->element->count == result->count,
                "the result must have the operand's rows as its columns");
        break;
    case SpvOpCopyLogical:
        REQUIRE(operand_type(v, SPIRV_FIRST_OPERAND) != result &&
                    operand_type(v, SPIRV_FIRST_OPERAND)->logical == result->logical,
                "the two types must differ, yet match logically");
        break;
    default:
        break;
    }
}
