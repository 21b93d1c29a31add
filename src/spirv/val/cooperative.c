// Cooperative matrices and vectors, and the tensor layouts that address them.
#include "spirv/val/instructions.h"
#include "spirv/val/passes.h"

static bool may_agree(const Validator *v, SpirvId a, SpirvId b) {
    return may_be_equal(constant_or_nothing(v, a), constant_or_nothing(v, b));
}

void spirv_check_matrix_shapes(Validator *v, const Type *a, const Type *b, bool is_conversion) {
    bool is_transposed = v->at->opcode == SpvOpCooperativeMatrixTransposeNV;
    REQUIRE(a->opcode == b->opcode && (a->traits & COOPERATIVE),
            "the operand and the result must be cooperative matrices of one kind");
    REQUIRE(
        may_agree(v, a->words[SPIRV_COOPERATIVE_SCOPE], b->words[SPIRV_COOPERATIVE_SCOPE]) &&
            may_agree(
                v, a->words[SPIRV_COOPERATIVE_ROWS],
                b->words[is_transposed ? SPIRV_COOPERATIVE_COLUMNS : SPIRV_COOPERATIVE_ROWS]) &&
            may_agree(v, a->words[SPIRV_COOPERATIVE_COLUMNS],
                      b->words[is_transposed ? SPIRV_COOPERATIVE_ROWS : SPIRV_COOPERATIVE_COLUMNS]),
        "the matrices must agree in scope, rows and columns");
    if (a->opcode != SpvOpTypeCooperativeMatrixKHR)
        return;
    bool may_change_use =
        is_conversion &&
        (HAS(CooperativeMatrixConversionsNV) || HAS(CooperativeMatrixConversionsEXT)) &&
        constant_or_nothing(v, b->words[SPIRV_COOPERATIVE_USE]) ==
            SpvCooperativeMatrixUseMatrixAccumulatorKHR;
    REQUIRE(may_change_use ||
                may_agree(v, a->words[SPIRV_COOPERATIVE_USE], b->words[SPIRV_COOPERATIVE_USE]),
            "the matrices must have the same use");
}

static void check_multiply_add(Validator *v) {
    enum { ADDEND = 5 };
    const Type *result = v->result;
    const uint32_t *a = operand_type(v, SPIRV_FIRST_OPERAND)->words;
    const uint32_t *b = operand_type(v, SPIRV_SECOND_OPERAND)->words;
    spirv_check_matrix_shapes(v, result, operand_type(v, ADDEND), false);
    REQUIRE((result->opcode == SpvOpTypeCooperativeMatrixKHR) ==
                    (v->at->opcode == SpvOpCooperativeMatrixMulAddKHR) &&
                *a == *result->words && *b == *result->words,
            "the matrices must be of the instruction's own extension");
    const uint32_t *sums[] = {result->words, operand_type(v, ADDEND)->words};
    for (size_t i = 0; i < COUNT_OF(sums); i++) {
        const uint32_t *c = sums[i];
        REQUIRE(may_agree(v, a[SPIRV_COOPERATIVE_SCOPE], c[SPIRV_COOPERATIVE_SCOPE]) &&
                    may_agree(v, b[SPIRV_COOPERATIVE_SCOPE], c[SPIRV_COOPERATIVE_SCOPE]) &&
                    may_agree(v, a[SPIRV_COOPERATIVE_ROWS], c[SPIRV_COOPERATIVE_ROWS]) &&
                    may_agree(v, b[SPIRV_COOPERATIVE_COLUMNS], c[SPIRV_COOPERATIVE_COLUMNS]) &&
                    may_agree(v, a[SPIRV_COOPERATIVE_COLUMNS], b[SPIRV_COOPERATIVE_ROWS]),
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

static void expect_multiple(Validator *v, const Type *matrix, uint32_t word, uint64_t unit) {
    uint32_t size = constant_or_nothing(v, matrix->words[word]);
    REQUIRE(size == NOTHING || !unit || size % unit == 0,
            "the matrix's %s must fill whole groups of blocks in this layout",
            word == SPIRV_COOPERATIVE_ROWS ? "rows" : "columns");
}

// Arm's layouts store blocks of 4 rows by 128 bits, and the stride is how many are interleaved.
static void check_matrix_layout(Validator *v, const Type *matrix, uint32_t word) {
    enum { BLOCK_ROWS = 4, BLOCK_ROW_BITS = 128 };
    uint32_t layout = constant_or_nothing(v, v->words[word]);
    bool by_rows = layout == SpvCooperativeMatrixLayoutRowBlockedInterleavedARM;
    bool is_blocked = by_rows || layout == SpvCooperativeMatrixLayoutColumnBlockedInterleavedARM;
    REQUIRE(word + 1 < v->at->word_count ||
                (layout > SpvCooperativeMatrixLayoutColumnMajorKHR && !is_blocked),
            "this layout needs a stride");
    if (!is_blocked)
        return;
    spirv_expect_constant(v, word + 1);
    uint32_t stride = constant_or_nothing(v, v->words[word + 1]);
    uint64_t group = stride == NOTHING ? 1 : stride;
    REQUIRE(group == 1 || group == 2 || group == 4, "this layout's stride must be 1, 2 or 4");
    expect_multiple(v, matrix, SPIRV_COOPERATIVE_ROWS, BLOCK_ROWS * (by_rows ? 1 : group));
    expect_multiple(v, matrix, SPIRV_COOPERATIVE_COLUMNS,
                    (matrix->width ? BLOCK_ROW_BITS / matrix->width : 0) * (by_rows ? group : 1));
}

static void check_transfer(Validator *v) {
    enum { LAYOUT_OF_STORE = 3, LAYOUT_OF_LOAD };
    bool is_load = v->at->type != 0;
    bool is_khr = v->at->opcode == SpvOpCooperativeMatrixLoadKHR ||
                  v->at->opcode == SpvOpCooperativeMatrixStoreKHR;
    const Type *matrix = is_load ? v->result : operand_type(v, SPIRV_STORE_VALUE);
    const Type *pointer = expect_source(v, first_operand(v->at));
    uint32_t word = is_load ? LAYOUT_OF_LOAD : LAYOUT_OF_STORE;
    REQUIRE(is_khr == (matrix->opcode == SpvOpTypeCooperativeMatrixKHR),
            "the matrix must be of the instruction's own extension");
    REQUIRE(pointer->opcode != SpvOpTypePointer || spirv_matches(pointer->element, NUMBER | LANES),
            "the pointer must point to a scalar or a vector");
    if (is_khr)
        check_matrix_layout(v, matrix, word);
    if (word + 2 < v->at->word_count)
        spirv_check_memory_access(v, word + 2, is_load ? pointer : &v->no_type,
                                  is_load ? &v->no_type : pointer, matrix);
}

static const Type *expect_function(Validator *v, uint32_t word) {
    const Instruction *function = definition(v, v->words[word]);
    REQUIRE(function->opcode == SpvOpFunction, "%s must be a function",
            spirv_operand_name(v, word));
    return type_named(v, words_at(v, function)[SPIRV_FUNCTION_SIGNATURE]);
}

static const Type *expect_callback(Validator *v, uint32_t word, uint32_t parameter_count) {
    const Type *signature = expect_function(v, word);
    REQUIRE(signature->opcode == SpvOpTypeFunction && signature->count >= parameter_count &&
                signature->element == v->result->scalar,
            "the function must take %u parameters, and return a component of the matrix",
            parameter_count);
    return signature;
}

static void check_per_element(Validator *v) {
    spirv_expect_result(v, COOPERATIVE);
    spirv_expect_type(v, SPIRV_FIRST_OPERAND, v->result);
    const uint32_t *parameters =
        &expect_callback(v, SPIRV_SECOND_OPERAND, 3)->words[SPIRV_SIGNATURE_PARAMETERS];
    REQUIRE(spirv_matches(type_named(v, parameters[0]), INT32) &&
                spirv_matches(type_named(v, parameters[1]), INT32) &&
                type_named(v, parameters[2]) == v->result->scalar,
            "the function must take a row, a column and a component");
}

static void check_reduction(Validator *v) {
    enum { REDUCTION = 4, COMBINER };
    spirv_expect_result(v, COOPERATIVE);
    const uint32_t *from = spirv_expect(v, SPIRV_FIRST_OPERAND, COOPERATIVE)->words;
    const uint32_t *to = v->result->words;
    uint32_t mask = v->words[REDUCTION];
    const uint32_t *parameters =
        &expect_callback(v, COMBINER, 2)->words[SPIRV_SIGNATURE_PARAMETERS];
    REQUIRE(from[SPIRV_ELEMENT_TYPE] == to[SPIRV_ELEMENT_TYPE] &&
                parameters[0] == to[SPIRV_ELEMENT_TYPE] && parameters[1] == to[SPIRV_ELEMENT_TYPE],
            "the function must combine two components");
    REQUIRE(mask != 0 && mask <= SpvCooperativeMatrixReduce2x2Mask,
            "the reduction must be by rows, columns, both, or 2x2");
    for (uint32_t word = SPIRV_COOPERATIVE_ROWS; word <= SPIRV_COOPERATIVE_COLUMNS; word++) {
        uint32_t before = constant_or_nothing(v, from[word]);
        uint32_t after = constant_or_nothing(v, to[word]);
        bool is_kept =
            mask == (word == SPIRV_COOPERATIVE_ROWS ? SpvCooperativeMatrixReduceRowMask
                                                    : SpvCooperativeMatrixReduceColumnMask);
        REQUIRE(before == NOTHING || after == NOTHING ||
                    (mask == SpvCooperativeMatrixReduce2x2Mask ? after == before / 2
                                                               : !is_kept || after == before),
                "the result's size does not fit the reduction");
    }
}

enum { TENSOR_DIMENSIONS = 2 }; // of a layout's type, or a view's

static void check_tensor_type(Validator *v) {
    enum { CLAMP_MODE = 3, PERMUTATION };
    enum { MAX_DIMENSIONS = 5 };
    spirv_expect(v, TENSOR_DIMENSIONS, INT32);
    uint32_t dimensions = constant_or_nothing(v, v->words[TENSOR_DIMENSIONS]);
    REQUIRE(dimensions == NOTHING || (dimensions >= 1 && dimensions <= MAX_DIMENSIONS),
            "there must be from 1 to %d dimensions", MAX_DIMENSIONS);
    if (v->at->opcode == SpvOpTypeTensorLayoutNV) {
        uint32_t mode = constant_or_nothing(v, v->words[CLAMP_MODE]);
        REQUIRE(mode == NOTHING || spirv_entry(SpvKindTensorClampMode, mode),
                "%u is not a clamp mode", mode);
        return;
    }
    uint32_t seen = 0;
    for (uint32_t word = PERMUTATION; word < v->at->word_count; word++)
        seen |= UINT32_C(1) << min_u32(constant_or_nothing(v, v->words[word]), MAX_DIMENSIONS);
    REQUIRE(dimensions == NOTHING || (spirv_count_from(v->at, PERMUTATION) == dimensions &&
                                      seen == (UINT32_C(1) << dimensions) - 1),
            "the last operands must be a permutation of the dimensions");
}

static void check_tensor_setter(Validator *v, uint32_t type, uint32_t per_dimension) {
    REQUIRE(v->result->opcode == type, "the result must be an %s",
            spirv_value_name(SpvKindOpcode, type));
    spirv_expect_type(v, SPIRV_FIRST_OPERAND, v->result);
    uint32_t dimensions = constant_or_nothing(v, v->result->words[TENSOR_DIMENSIONS]);
    REQUIRE(dimensions == NOTHING ||
                spirv_count_from(v->at, SPIRV_SECOND_OPERAND) == dimensions * per_dimension,
            "each dimension needs %u of the operands", per_dimension);
    for (uint32_t word = SPIRV_SECOND_OPERAND; word < v->at->word_count; word++)
        spirv_expect(v, word, INT32);
}

static const Type *expect_declared_by(Validator *v, uint32_t word, uint32_t opcode) {
    const Type *type = operand_type(v, word);
    REQUIRE(type->opcode == opcode, "%s must have an %s", spirv_operand_name(v, word),
            spirv_value_name(SpvKindOpcode, opcode));
    return type;
}

// Returns the type that the decoder gives.
static const Type *expect_decoder(Validator *v, uint32_t word, const Type *layout) {
    enum { BLOCK, BLOCK_COORDINATES, ELEMENT_COORDINATES, PARAMETER_COUNT };
    const Type *signature = expect_function(v, word);
    const uint32_t *parameters = &signature->words[SPIRV_SIGNATURE_PARAMETERS];
    uint32_t dimensions = constant_or_nothing(v, layout->words[TENSOR_DIMENSIONS]);
    REQUIRE(signature->opcode == SpvOpTypeFunction && signature->count == PARAMETER_COUNT &&
                type_named(v, parameters[BLOCK])->storage == SpvStorageClassPhysicalStorageBuffer,
            "a decoder must take a PhysicalStorageBuffer pointer and two arrays");
    for (uint32_t i = BLOCK_COORDINATES; i <= ELEMENT_COORDINATES; i++) {
        const Type *array = type_named(v, parameters[i]);
        REQUIRE(spirv_matches(array, INT32 | ARRAY) &&
                    (!array->count || may_be_equal(array->count, dimensions)),
                "a decoder's arrays must have a 32-bit integer for each dimension");
    }
    return signature->element;
}

static void check_tensor_transfer(Validator *v) {
    bool is_load = v->at->type != 0;
    uint32_t word = first_operand(v->at);
    const Type *pointer = expect_source(v, word++);
    const Type *matrix = expect_declared_by(v, word++, SpvOpTypeCooperativeMatrixKHR);
    const Type *layout = expect_declared_by(v, word++, SpvOpTypeTensorLayoutNV);
    word = spirv_check_memory_access(v, word, is_load ? pointer : &v->no_type,
                                     is_load ? &v->no_type : pointer, matrix);
    uint32_t mask = v->words[word++];
    if (mask & SpvTensorAddressingOperandsTensorViewMask)
        expect_declared_by(v, word++, SpvOpTypeTensorViewNV);
    if (mask & SpvTensorAddressingOperandsDecodeFuncMask) {
        REQUIRE(pointer->storage != SpvStorageClassWorkgroup,
                "only a load from a buffer can have a decoder");
        REQUIRE(expect_decoder(v, word++, layout) == matrix->scalar,
                "the decoder must return a component of the matrix");
    }
    if (mask & SpvTensorAddressingOperandsDecodeVectorFuncMask) {
        REQUIRE(mask & SpvTensorAddressingOperandsDecodeFuncMask,
                "DecodeVectorFunc needs DecodeFunc");
        const Type *decoded = expect_decoder(v, word, layout);
        uint32_t count = decoded->count;
        REQUIRE((decoded->traits & VECTOR) && decoded->scalar == matrix->scalar &&
                    (!count || count == 2 || count == 4 || count == 8),
                "the vector decoder must return 2, 4 or 8 components of the matrix");
    }
}

static void check_accumulation(Validator *v) {
    enum { FIRST_VECTOR = 3 };
    uint32_t count = v->at->opcode == SpvOpCooperativeVectorOuterProductAccumulateNV ? 2 : 1;
    for (uint32_t word = FIRST_VECTOR; word < FIRST_VECTOR + count; word++)
        REQUIRE(operand_type(v, word)->opcode == SpvOpTypeVectorIdEXT || HAS(LongVectorEXT),
                "%s must be a cooperative vector", spirv_operand_name(v, word));
}

static void check_vector_product(Validator *v) {
    enum { INPUT = 3, INPUT_FORMAT, WEIGHTS, ROWS = 8, ROWS_AFTER_BIAS = 11 };
    uint32_t word = v->at->opcode == SpvOpCooperativeVectorMatrixMulNV ? ROWS : ROWS_AFTER_BIAS;
    uint32_t rows = constant_or_nothing(v, v->words[word]);
    uint32_t columns = constant_or_nothing(v, v->words[word + 1]);
    uint32_t given = operand_type(v, INPUT)->count;
    uint32_t format = constant_or_nothing(v, v->words[INPUT_FORMAT]);
    bool is_packed = format == SpvComponentTypeSignedInt8PackedNV ||
                     format == SpvComponentTypeUnsignedInt8PackedNV;
    expect_source(v, WEIGHTS);
    REQUIRE(rows == NOTHING || !v->result->count || rows == v->result->count,
            "the result must have M components");
    REQUIRE(columns == NOTHING || !given || is_packed || format == NOTHING || columns == given,
            "the input must have K components");
}

void spirv_check_cooperative(Validator *v) {
    enum { STORED_VECTOR = 3, ACCESS_OF_STORE, ACCESS_OF_LOAD };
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
    case SpvOpCooperativeMatrixLoadTensorNV:
    case SpvOpCooperativeMatrixStoreTensorNV:
        check_tensor_transfer(v);
        break;
    case SpvOpCooperativeVectorOuterProductAccumulateNV:
    case SpvOpCooperativeVectorReduceSumAccumulateNV:
        check_accumulation(v);
        break;
    case SpvOpCooperativeMatrixLengthKHR:
    case SpvOpCooperativeMatrixLengthNV:
        REQUIRE(opcode_of(v, v->words[SPIRV_FIRST_OPERAND]) ==
                    (opcode == SpvOpCooperativeMatrixLengthNV ? SpvOpTypeCooperativeMatrixNV
                                                              : SpvOpTypeCooperativeMatrixKHR),
                "the operand must be a cooperative matrix type");
        break;
    case SpvOpCooperativeMatrixConvertUseEXT:
    case SpvOpCooperativeMatrixTransposeNV:
        spirv_check_matrix_shapes(v, v->result, operand_type(v, SPIRV_FIRST_OPERAND), true);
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
        spirv_check_memory_access(v, ACCESS_OF_LOAD, expect_source(v, SPIRV_LOAD_POINTER),
                                  &v->no_type, v->result);
        break;
    case SpvOpCooperativeVectorStoreNV:
        spirv_check_memory_access(v, ACCESS_OF_STORE, &v->no_type,
                                  expect_source(v, SPIRV_STORE_POINTER),
                                  operand_type(v, STORED_VECTOR));
        break;
    case SpvOpCooperativeVectorMatrixMulNV:
    case SpvOpCooperativeVectorMatrixMulAddNV:
        check_vector_product(v);
        break;
    default:
        break;
    }
}
