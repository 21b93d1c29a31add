// Kinds of instruction, and the rules for operands that several kinds share. A `word` is one of the
// current instruction's.
#ifndef UMBER_SPIRV_VAL_INSTRUCTIONS_H
#define UMBER_SPIRV_VAL_INSTRUCTIONS_H

#include "spirv/val/validator.h"

static inline bool is_variable(uint32_t opcode) {
    return opcode == SpvOpVariable || opcode == SpvOpUntypedVariableKHR;
}

static inline bool is_constant(uint32_t opcode) {
    return spirv_opcode(opcode)->instruction_class == SPIRV_CLASS_CONSTANT_CREATION ||
           opcode == SpvOpConstantStringAMDX || opcode == SpvOpSpecConstantStringAMDX;
}

static inline bool is_specialisable(uint32_t opcode) {
    return is_core_spec_constant(opcode) || opcode == SpvOpSpecConstantCompositeReplicateEXT ||
           opcode == SpvOpSpecConstantDataKHR;
}

static inline bool is_extended(uint32_t opcode) {
    return opcode == SpvOpExtInst || opcode == SpvOpExtInstWithForwardRefsKHR;
}

// Whether the opcode is beyond those that began in the core specification.
static inline bool began_in_extension(uint32_t opcode) {
    return opcode > SpvOpPtrDiff;
}

static inline uint32_t first_operand(const Instruction *instruction) {
    return instruction->type ? SPIRV_FIRST_OPERAND : SPIRV_STATEMENT_OPERANDS;
}

const char *spirv_operand_name(Validator *v, uint32_t word);
const char *spirv_describe_pattern(Validator *v, Pattern pattern);
const Type *spirv_expect(Validator *v, uint32_t word, Pattern pattern);
void spirv_expect_result(Validator *v, Pattern pattern);
void spirv_expect_type(Validator *v, uint32_t word, const Type *type);
void spirv_expect_constant(Validator *v, uint32_t word);
const Type *spirv_expect_pointer(Validator *v, uint32_t word);

void spirv_check_matrix_shapes(Validator *v, const Type *a, const Type *b, bool is_conversion);
// Returns the word after the memory operands.
uint32_t spirv_check_memory_access(Validator *v, uint32_t word, const Type *read,
                                   const Type *written, const Type *data);
void spirv_check_execution_scope(Validator *v, SpirvId scope);
uint32_t spirv_check_memory_scope(Validator *v, SpirvId scope);
void spirv_check_fast_math(Validator *v, uint32_t mask);

// The value of an integer constant that cannot be specialised, extended by its sign if it has one.
bool spirv_evaluate(const Validator *v, SpirvId id, uint64_t *value);

// NOTHING unless spirv_evaluate knows the value.
static inline uint32_t constant_or_nothing(const Validator *v, SpirvId id) {
    uint64_t value;
    return spirv_evaluate(v, id, &value) ? (uint32_t)value : NOTHING;
}

// Of two values, either of which may be NOTHING.
static inline bool may_be_equal(uint32_t a, uint32_t b) {
    return a == b || a == NOTHING || b == NOTHING;
}

#endif
