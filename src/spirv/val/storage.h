// Storage classes, and the pointers and variables that are in them.
#ifndef UMBER_SPIRV_VAL_STORAGE_H
#define UMBER_SPIRV_VAL_STORAGE_H

#include "spirv/val/instructions.h"

void spirv_limit_storage_class(Validator *v, uint32_t storage);
// Whether a capability allows 8-bit types, or else 16-bit ones, in the storage class.
bool spirv_has_narrow_storage(const Validator *v, uint32_t storage, bool is_8);
bool spirv_has_layout(const Validator *v, uint32_t storage);
bool spirv_allows_layout(const Validator *v, uint32_t storage);

static inline const char *storage_name(uint32_t storage) {
    return spirv_value_name(SpvKindStorageClass, storage);
}

static inline bool is_stage_io(uint32_t storage) {
    return storage == SpvStorageClassInput || storage == SpvStorageClassOutput;
}

// Whether the capabilities allow variable pointers into the storage class.
static inline bool may_vary(const Validator *v, uint32_t storage) {
    return storage == SpvStorageClassWorkgroup
               ? HAS(VariablePointers)
               : storage == SpvStorageClassStorageBuffer && v->has_variable_pointers;
}

// Whether the rules for logical pointers apply to the pointer type.
static inline bool is_logical(const Validator *v, const Type *pointer) {
    return (pointer->holds & HOLDS_POINTER) && !(v->relaxations & SPIRV_RELAX_LOGICAL_POINTERS) &&
           (v->addressing == SpvAddressingModelLogical ||
            v->addressing == SpvAddressingModelPhysicalStorageBuffer64);
}

// The type that a variable holds.
static inline const Type *stored_type(Validator *v, const Instruction *variable) {
    if (variable->opcode == SpvOpUntypedVariableKHR &&
        variable->word_count > SPIRV_UNTYPED_VARIABLE_TYPE)
        return type_named(v, words_at(v, variable)[SPIRV_UNTYPED_VARIABLE_TYPE]);
    return node_at(v, variable)->type->element;
}

// Of a pointer, or a descriptor loaded through one: the index of the variable or other instruction
// that it derives from.
static inline uint32_t root_index(Validator *v, SpirvId value) {
    const Instruction *at = definition(v, value);
    bool is_own =
        is_variable(at->opcode) || at->opcode == SpvOpFunctionParameter || is_extended(at->opcode);
    return is_own ? index_of(v, at) : node_at(v, at)->root;
}

#endif
