// SPV_QCOM_cooperative_matrix_conversion: arrays that each hold one line of a cooperative matrix.
#include "spirv/val/instructions.h"
#include "spirv/val/passes.h"

// A scalar that is a 32-bit integer, or a float of 16 or 32 bits.
static bool is_word_or_half(const Type *scalar) {
    return spirv_matches(scalar, INT32) || spirv_matches(scalar, FLOAT | BITS16 | BITS32);
}

// A line is a column of a B matrix, and a row of any other. The array has its components as they
// are, or packed into unsigned words.
static void check_line(Validator *v, const Type *matrix, const Type *array) {
    enum { FACTOR_LINE_BITS = 256 };
    REQUIRE(matrix->opcode == SpvOpTypeCooperativeMatrixKHR &&
                may_be_equal(constant_or_nothing(v, matrix->words[SPIRV_COOPERATIVE_SCOPE]),
                             SpvScopeSubgroup),
            "the matrix must be a KHR cooperative matrix of Subgroup scope");
    const Type *component = matrix->scalar;
    REQUIRE(array->element == component || spirv_matches(array->element, UINT32),
            "the array must be of the matrix's components, or of 32-bit unsigned integers");
    uint32_t use = constant_or_nothing(v, matrix->words[SPIRV_COOPERATIVE_USE]);
    if (use == NOTHING)
        return;
    uint32_t length = constant_or_nothing(
        v, matrix->words[use == SpvCooperativeMatrixUseMatrixBKHR ? SPIRV_COOPERATIVE_ROWS
                                                                  : SPIRV_COOPERATIVE_COLUMNS]);
    uint64_t bits = length == NOTHING ? 0 : (uint64_t)length * component->width;
    if (use == SpvCooperativeMatrixUseMatrixAccumulatorKHR) {
        REQUIRE(is_word_or_half(component),
                "an accumulator must be of 32-bit integers, or of 16-bit or 32-bit floats");
    } else {
        REQUIRE(component->traits & INT ? component->width == 8 : is_word_or_half(component),
                "an A or B matrix must be of 8-bit integers, or of 16-bit or 32-bit floats");
        REQUIRE(!bits || bits == FACTOR_LINE_BITS,
                "a row of an A matrix, or a column of a B matrix, must have %d bits",
                FACTOR_LINE_BITS);
        bits = FACTOR_LINE_BITS;
    }
    REQUIRE(!bits || !array->count || (uint64_t)array->count * array->element->width == bits,
            "the array must be as large as one line of the matrix");
}

static void check_array_operation(Validator *v, const Type *from, const Type *to) {
    REQUIRE(is_word_or_half(from->element) && is_word_or_half(to->element),
            "the arrays must be of 32-bit integers, or of 16-bit or 32-bit floats");
    if (v->at->opcode == SpvOpExtractSubArrayQCOM)
        REQUIRE(from->element == to->element, "the arrays must have one element type");
    else
        REQUIRE(!from->count || !to->count ||
                    (uint64_t)from->count * from->element->width ==
                        (uint64_t)to->count * to->element->width,
                "the arrays must have the same number of bits");
}

void spirv_check_matrix_array(Validator *v) {
    const Type *source = operand_type(v, SPIRV_FIRST_OPERAND);
    if (v->at->opcode == SpvOpCompositeConstructCoopMatQCOM)
        check_line(v, v->result, source);
    else if (v->at->opcode == SpvOpCompositeExtractCoopMatQCOM)
        check_line(v, source, v->result);
    else
        check_array_operation(v, source, v->result);
}
