// SPV_ARM_tensors: the types of tensors, their constants, and access to their elements.
#include "spirv/val/instructions.h"
#include "spirv/val/passes.h"

enum { TENSOR_RANK = 3, TENSOR_SHAPE };

// A tensor type's `count` is its rank, if that is fixed.
static void check_tensor_type(Validator *v) {
    Type *type = node_at(v, v->at)->type;
    type->element = type_named(v, v->words[SPIRV_ELEMENT_TYPE]);
    REQUIRE(type->element->traits & SCALAR, "the elements of a tensor must be scalars");
    type->holds |= v->at->word_count > TENSOR_SHAPE ? 0 : HOLDS_NO_NULL;
    if (v->at->word_count == TENSOR_RANK)
        return;
    spirv_expect(v, TENSOR_RANK, INT | SCALAR);
    spirv_expect_constant(v, TENSOR_RANK);
    uint32_t rank = constant_or_nothing(v, v->words[TENSOR_RANK]);
    REQUIRE(rank != 0, "the rank must be positive");
    type->count = rank == NOTHING ? 0 : rank;
    if (v->at->word_count == TENSOR_SHAPE)
        return;
    spirv_expect_constant(v, TENSOR_SHAPE);
    uint32_t length = spirv_expect(v, TENSOR_SHAPE, INT | SCALAR | ARRAY)->count;
    REQUIRE(!length || !type->count || length == type->count,
            "the shape must have a size for each dimension");
    const Instruction *shape = definition(v, v->words[TENSOR_SHAPE]);
    spirv_count_steps(v, shape->word_count);
    for (uint32_t word = SPIRV_CONSTITUENTS;
         shape->opcode == SpvOpConstantComposite && word < shape->word_count; word++)
        REQUIRE(constant_or_nothing(v, words_at(v, shape)[word]) != 0,
                "each size in the shape must be positive");
}

static bool has_shape(Validator *v, const Type *type) {
    return type->opcode == SpvOpTypeTensorARM &&
           definition(v, type->words[SPIRV_DECLARED_ID])->word_count > TENSOR_SHAPE;
}

// Of a tensor with a shape; NOTHING if that size is not fixed.
static uint32_t size_along(Validator *v, const Type *tensor, uint32_t dimension) {
    const Instruction *shape = definition(v, tensor->words[TENSOR_SHAPE]);
    uint32_t word = SPIRV_CONSTITUENTS + (replicates(shape->opcode) ? 0 : dimension);
    bool lists_sizes = shape->opcode == SpvOpConstantComposite ||
                       shape->opcode == SpvOpConstantCompositeReplicateEXT;
    return lists_sizes && word < shape->word_count
               ? constant_or_nothing(v, words_at(v, shape)[word])
               : NOTHING;
}

// Whether `part` is the tensor without its outermost dimension.
static bool is_slice(Validator *v, const Type *part, const Type *tensor) {
    if (part == tensor->element)
        return tensor->count <= 1;
    if (!has_shape(v, part) || part->element != tensor->element)
        return false;
    if (!tensor->count || !part->count)
        return tensor->count != 1;
    if (part->count + 1 != tensor->count)
        return false;
    for (uint32_t i = 0; i < part->count; i++) {
        spirv_count_steps(v, 1);
        if (!may_be_equal(size_along(v, part, i), size_along(v, tensor, i + 1)))
            return false;
    }
    return true;
}

void spirv_check_tensor_constituents(Validator *v) {
    const Type *tensor = v->result;
    uint32_t given = spirv_count_from(v->at, SPIRV_CONSTITUENTS);
    REQUIRE(has_shape(v, tensor), "only a tensor with a shape is a composite");
    uint32_t needed = replicates(v->at->opcode) ? 1 : size_along(v, tensor, 0);
    REQUIRE(may_be_equal(given, needed), "%s has %u parts, but %u are given", type_name(v, tensor),
            needed, given);
    for (uint32_t word = SPIRV_CONSTITUENTS; word < v->at->word_count; word++) {
        const Type *part = operand_type(v, word);
        REQUIRE(is_slice(v, part, tensor) || (replicates(v->at->opcode) && part == tensor->element),
                "%s must be like the result without its outermost dimension",
                spirv_id_name(v, v->words[word]));
    }
}

static const Type *expect_tensor(Validator *v, uint32_t word) {
    const Type *tensor = operand_type(v, word);
    REQUIRE(tensor->opcode == SpvOpTypeTensorARM &&
                definition(v, tensor->words[SPIRV_DECLARED_ID])->word_count > TENSOR_RANK,
            "%s must be a tensor with a rank", spirv_operand_name(v, word));
    return tensor;
}

static void check_access(Validator *v, bool is_read) {
    enum { WRITTEN_VALUE = 3, MASK_OF_WRITE, MASK_OF_READ };
    uint32_t word = first_operand(v->at);
    const Type *tensor = expect_tensor(v, word);
    const Type *data = is_read ? v->result : operand_type(v, WRITTEN_VALUE);
    uint32_t length = spirv_expect(v, word + 1, INT | SCALAR | ARRAY)->count;
    REQUIRE(!length || !tensor->count || length == tensor->count,
            "there must be a coordinate for each dimension");
    REQUIRE((data->opcode == SpvOpTypeArray ? data->element : data) == tensor->element,
            "the value must be one of the tensor's elements, or an array of them");
    word = is_read ? MASK_OF_READ : MASK_OF_WRITE;
    uint32_t mask = word < v->at->word_count ? v->words[word] : 0;
    uint32_t for_writes = SpvTensorOperandsMakeElementAvailableARMMask;
    uint32_t for_reads =
        SpvTensorOperandsMakeElementVisibleARMMask | SpvTensorOperandsOutOfBoundsValueARMMask;
    REQUIRE(!(mask & (is_read ? for_writes : for_reads)), "a tensor operand is only for %s",
            is_read ? "writing" : "reading");
    if (mask & SpvTensorOperandsOutOfBoundsValueARMMask)
        spirv_expect_type(v, word + 1, tensor->element);
    REQUIRE(!(mask & (for_writes | SpvTensorOperandsMakeElementVisibleARMMask)) ||
                (mask & SpvTensorOperandsNonPrivateElementARMMask),
            "making an element available or visible needs NonPrivateElementARM");
}

static void check_size_query(Validator *v) {
    spirv_expect_result(v, INT | SCALAR);
    uint32_t rank = expect_tensor(v, SPIRV_FIRST_OPERAND)->count;
    spirv_expect(v, SPIRV_SECOND_OPERAND, INT | SCALAR);
    spirv_expect_constant(v, SPIRV_SECOND_OPERAND);
    uint32_t dimension = constant_or_nothing(v, v->words[SPIRV_SECOND_OPERAND]);
    REQUIRE(!rank || dimension == NOTHING || dimension < rank, "the tensor has no dimension %u",
            dimension);
}

void spirv_check_tensor(Validator *v) {
    uint32_t opcode = v->at->opcode;
    switch (opcode) {
    case SpvOpTypeTensorARM:
        check_tensor_type(v);
        break;
    case SpvOpTensorReadARM:
    case SpvOpTensorWriteARM:
        check_access(v, opcode == SpvOpTensorReadARM);
        break;
    case SpvOpTensorQuerySizeARM:
        check_size_query(v);
        break;
    default:
        break;
    }
}
