// Cooperative matrices and vectors, and the tensor layouts that address them.
#include "spirv/val/validator.h"

// Words of a cooperative matrix type.
enum { SCOPE_WORD = 3, ROWS_WORD, COLUMNS_WORD, USE_WORD };

static bool may_agree(const Validator *v, SpirvId a, SpirvId b) {
    uint32_t left = constant_or_nothing(v, a);
    uint32_t right = constant_or_nothing(v, b);
    return left == right || left == NOTHING || right == NOTHING;
}

void spirv_check_matrix_shapes(Validator *v, const Type *a, const Type *b, bool is_conversion) {
    bool is_transposed = v->at->opcode == SpvOpCooperativeMatrixTransposeNV;
    REQUIRE(a->opcode == b->opcode && (a->traits & COOPERATIVE),
            "the operand and the result must be cooperative matrices of one kind");
    REQUIRE(
        may_agree(v, a->words[SCOPE_WORD], b->words[SCOPE_WORD]) &&
            may_agree(v, a->words[ROWS_WORD], b->words[is_transposed ? COLUMNS_WORD : ROWS_WORD]) &&
            may_agree(v, a->words[COLUMNS_WORD],
                      b->words[is_transposed ? ROWS_WORD : COLUMNS_WORD]),
        "the matrices must agree in scope, rows and columns");
    if (a->opcode != SpvOpTypeCooperativeMatrixKHR)
        return;
    bool may_change_use =
        is_conversion &&
        (HAS(CooperativeMatrixConversionsNV) || HAS(CooperativeMatrixConversionsEXT)) &&
        constant_or_nothing(v, b->words[USE_WORD]) == SpvCooperativeMatrixUseMatrixAccumulatorKHR;
    REQUIRE(may_change_use || may_agree(v, a->words[USE_WORD], b->words[USE_WORD]),
            "the matrices must have the same use");
}

static void check_multiply_add(Validator *v) {
    const Type *result = v->result;
    const uint32_t *a = operand_type(v, 3)->words;
    const uint32_t *b = operand_type(v, 4)->words;
    spirv_check_matrix_shapes(v, result, operand_type(v, 5), false);
    REQUIRE((result->opcode == SpvOpTypeCooperativeMatrixKHR) ==
                    (v->at->opcode == SpvOpCooperativeMatrixMulAddKHR) &&
                a[0] == result->words[0] && b[0] == result->words[0],
            "the matrices must be of the instruction's own extension");
    const uint32_t *sums[] = {result->words, operand_type(v, 5)->words};
    for (size_t i = 0; i < COUNT_OF(sums); i++) {
        const uint32_t *c = sums[i];
        REQUIRE(may_agree(v, a[SCOPE_WORD], c[SCOPE_WORD]) &&
                    may_agree(v, b[SCOPE_WORD], c[SCOPE_WORD]) &&
                    may_agree(v, a[ROWS_WORD], c[ROWS_WORD]) &&
                    may_agree(v, b[COLUMNS_WORD], c[COLUMNS_WORD]) &&
                    may_agree(v, a[COLUMNS_WORD], b[ROWS_WORD]),
                "the matrices must have one scope, and the sizes M by K, K by N and M by N");
    }
}

static const Type *expect_source(Validator *v, uint32_t word) {
    const Type *pointer = spirv_expect_pointer(v, word);
    REQUIRE(
        pointer->storage == SpvStorageClassWorkgroup ||
            pointer->storage == SpvStorageClassStorageBuffer || (pointer->holds & HOLDS_ADDRESS),
        "[OpCooperativeMatrixLoadKHR-08973] the pointer must be into Workgroup, StorageBuffer or PhysicalStorageBuffer");
    return pointer;
}

static void check_transfer(Validator *v) {
    bool is_load = v->at->type != 0;
    bool is_khr = v->at->opcode <= SpvOpCooperativeMatrixStoreKHR;
    const Type *matrix = is_load ? v->result : operand_type(v, 2);
    const Type *pointer = expect_source(v, is_load ? 3 : 1);
    uint32_t word = is_load ? 4 : 3;
    REQUIRE(is_khr == (matrix->opcode == SpvOpTypeCooperativeMatrixKHR),
            "the matrix must be of the instruction's own extension");
    REQUIRE(pointer->opcode != SpvOpTypePointer || spirv_matches(pointer->element, NUMBER | LANES),
            "the pointer must point to a scalar or a vector");
    REQUIRE(!is_khr || word + 1 < v->at->word_count ||
                constant_or_nothing(v, v->words[word]) > SpvCooperativeMatrixLayoutColumnMajorKHR,
            "this layout needs a stride");
    if (word + 2 < v->at->word_count)
        spirv_check_memory_access(v, word + 2, is_load ? pointer : &v->no_type,
                                  is_load ? &v->no_type : pointer, matrix);
}

static const Type *expect_callback(Validator *v, uint32_t word, uint32_t parameter_count) {
    const Instruction *function = definition(v, v->words[word]);
    REQUIRE(function->opcode == SpvOpFunction, "%s must be a function",
            spirv_operand_name(v, word));
    const Type *signature = type_named(v, words_at(v, function)[4]);
    REQUIRE(signature->opcode == SpvOpTypeFunction && signature->count >= parameter_count &&
                signature->element == v->result->scalar,
            "the function must take %u parameters, and return a component of the matrix",
            parameter_count);
    return signature;
}

static void check_per_element(Validator *v) {
    spirv_expect_result(v, COOPERATIVE);
    spirv_expect_type(v, 3, v->result);
    const uint32_t *parameters = &expect_callback(v, 4, 3)->words[3];
    REQUIRE(spirv_matches(type_named(v, parameters[0]), INT32) &&
                spirv_matches(type_named(v, parameters[1]), INT32) &&
                type_named(v, parameters[2]) == v->result->scalar,
            "the function must take a row, a column and a component");
}

static void check_reduction(Validator *v) {
    spirv_expect_result(v, COOPERATIVE);
    const uint32_t *from = spirv_expect(v, 3, COOPERATIVE)->words;
    const uint32_t *to = v->result->words;
    uint32_t mask = v->words[4];
    const uint32_t *parameters = &expect_callback(v, 5, 2)->words[3];
    REQUIRE(from[2] == to[2] && parameters[0] == to[2] && parameters[1] == to[2],
            "the function must combine two components");
    REQUIRE(mask != 0 && mask <= SpvCooperativeMatrixReduce2x2Mask,
            "the reduction must be by rows, columns, both, or 2x2");
    for (uint32_t word = ROWS_WORD; word <= COLUMNS_WORD; word++) {
        uint32_t before = constant_or_nothing(v, from[word]);
        uint32_t after = constant_or_nothing(v, to[word]);
        bool is_kept = mask == (word == ROWS_WORD ? SpvCooperativeMatrixReduceRowMask
                                                  : SpvCooperativeMatrixReduceColumnMask);
        REQUIRE(before == NOTHING || after == NOTHING ||
                    (mask == SpvCooperativeMatrixReduce2x2Mask ? after == before / 2
                                                               : !is_kept || after == before),
                "the result's size does not fit the reduction");
    }
}

static void check_tensor_type(Validator *v) {
    enum { MAX_DIMENSIONS = 5 };
    spirv_expect(v, 2, INT32);
    uint32_t dimensions = constant_or_nothing(v, v->words[2]);
    REQUIRE(dimensions == NOTHING || (dimensions >= 1 && dimensions <= MAX_DIMENSIONS),
            "there must be from 1 to %d dimensions", MAX_DIMENSIONS);
    if (v->at->opcode == SpvOpTypeTensorLayoutNV) {
        uint32_t mode = constant_or_nothing(v, v->words[3]);
        REQUIRE(mode == NOTHING || spirv_entry(SpvKindTensorClampMode, mode),
                "%u is not a clamp mode", mode);
        return;
    }
    uint32_t seen = 0;
    for (uint32_t word = 4; word < v->at->word_count; word++)
        seen |= UINT32_C(1) << min_u32(constant_or_nothing(v, v->words[word]), MAX_DIMENSIONS);
    REQUIRE(dimensions == NOTHING ||
                (v->at->word_count == dimensions + 4 && seen == (UINT32_C(1) << dimensions) - 1),
            "the last operands must be a permutation of the dimensions");
}

static void check_tensor_setter(Validator *v, uint32_t type, uint32_t per_dimension) {
    REQUIRE(v->result->opcode == type, "the result must be an %s",
            spirv_value_name(SpvKindOpcode, type));
    spirv_expect_type(v, 3, v->result);
    uint32_t dimensions = constant_or_nothing(v, v->result->words[2]);
    REQUIRE(dimensions == NOTHING || v->at->word_count == 4 + dimensions * per_dimension,
            "each dimension needs %u of the operands", per_dimension);
    for (uint32_t word = 4; word < v->at->word_count; word++)
        spirv_expect(v, word, INT32);
}

static void check_vector_product(Validator *v) {
    uint32_t word = v->at->opcode == SpvOpCooperativeVectorMatrixMulNV ? 8 : 11;
    uint32_t rows = constant_or_nothing(v, v->words[word]);
    uint32_t columns = constant_or_nothing(v, v->words[word + 1]);
    uint32_t given = operand_type(v, 3)->count;
    uint32_t format = constant_or_nothing(v, v->words[4]);
    bool is_packed = format == SpvComponentTypeSignedInt8PackedNV ||
                     format == SpvComponentTypeUnsignedInt8PackedNV;
    expect_source(v, 5);
    REQUIRE(rows == NOTHING || !v->result->count || rows == v->result->count,
            "the result must have M components");
    REQUIRE(columns == NOTHING || !given || is_packed || format == NOTHING || columns == given,
            "the input must have K components");
}

void spirv_check_cooperative(Validator *v) {
    uint32_t opcode = v->at->opcode;
    switch (opcode) {
    case SpvOpCooperativeMatrixMulAddKHR:
    case SpvOpCooperativeMatrixMulAddNV:
        check_multiply_add(v);
        break;
    case SpvOpCooperativeMatrixLoadKHR:
    case SpvOpCooperativeMatrixStoreKHR:
    case SpvOpCooperativeMatrixLoadNV:
    case SpvOpCooperativeMatrixStoreNV:
        check_transfer(v);
        break;
    case SpvOpCooperativeMatrixLengthKHR:
    case SpvOpCooperativeMatrixLengthNV:
        REQUIRE(opcode_of(v, v->words[3]) == (opcode == SpvOpCooperativeMatrixLengthNV
                                                  ? SpvOpTypeCooperativeMatrixNV
                                                  : SpvOpTypeCooperativeMatrixKHR),
                "the operand must be a cooperative matrix type");
        break;
    case SpvOpCooperativeMatrixConvertUseEXT:
    case SpvOpCooperativeMatrixTransposeNV:
        spirv_check_matrix_shapes(v, v->result, operand_type(v, 3), true);
        break;
    case SpvOpCooperativeMatrixPerElementOpEXT:
        check_per_element(v);
        break;
    case SpvOpCooperativeMatrixReduceEXT:
        check_reduction(v);
        break;
    case SpvOpTypeTensorLayoutNV:
    case SpvOpTypeTensorViewNV:
        check_tensor_type(v);
        break;
    case SpvOpTensorLayoutSetDimensionNV:
    case SpvOpTensorLayoutSetStrideNV:
    case SpvOpTensorLayoutSetBlockSizeNV:
    case SpvOpTensorLayoutSliceNV:
        check_tensor_setter(v, SpvOpTypeTensorLayoutNV, opcode == SpvOpTensorLayoutSliceNV ? 2 : 1);
        break;
    case SpvOpTensorViewSetDimensionNV:
    case SpvOpTensorViewSetStrideNV:
        check_tensor_setter(v, SpvOpTypeTensorViewNV, 1);
        break;
    case SpvOpCooperativeVectorLoadNV:
        spirv_check_memory_access(v, 5, expect_source(v, 3), &v->no_type, v->result);
        break;
    case SpvOpCooperativeVectorStoreNV:
        spirv_check_memory_access(v, 4, &v->no_type, expect_source(v, 1), operand_type(v, 3));
        break;
    case SpvOpCooperativeVectorMatrixMulNV:
    case SpvOpCooperativeVectorMatrixMulAddNV:
        check_vector_product(v);
        break;
    default:
        break;
    }
}
