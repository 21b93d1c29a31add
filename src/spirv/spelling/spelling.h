// Which of SPIR-V's names stands for each of the IR's. The writer looks them up, and the reader
// inverts them.
#ifndef UMBER_SPIRV_SPELLING_SPELLING_H
#define UMBER_SPIRV_SPELLING_SPELLING_H

#include "ir/ir.h"
#include "spirv/core/grammar.h"

// A spelling is an opcode, one of these, or 0 where SPIR-V has none.
enum { SPIRV_GLSL_BIT = 0x8000, SPIRV_UNCHANGED = 0x7FFF };
#define SPIRV_GLSL(name) (SPIRV_GLSL_BIT | SpvGlsl##name)

// By the scalar of the first operand.
typedef struct SpirvSpellings {
    uint16_t for_float, for_signed, for_unsigned, for_bool;
} SpirvSpellings;

enum { SPIRV_COMBINE_COUNT = 8, SPIRV_DIMENSION_COUNT = 6, SPIRV_INTERPOLATION_COUNT = 5 };

// The ops that are one instruction with the same operands, after a scope for a wave or a quad.
extern const SpirvSpellings spirv_op_spellings[IR_OP_COUNT];
// By IrCombine.
extern const SpirvSpellings spirv_atomic_spellings[SPIRV_COMBINE_COUNT],
    spirv_group_spellings[SPIRV_COMBINE_COUNT];
extern const uint16_t spirv_dimensions[SPIRV_DIMENSION_COUNT]; // by IrDimension
// The decoration of each bit of IrInterpolation, lowest first.
extern const uint16_t spirv_interpolations[SPIRV_INTERPOLATION_COUNT];

// A reduction or a scan that is neither clustered nor partitioned.
static inline bool spirv_spans_subgroup(SpvGroupOperation operation) {
    return operation <= SpvGroupOperationExclusiveScan;
}

static inline uint32_t spirv_spelling(const SpirvSpellings *row, IrScalar scalar) {
    if (!ir_scalar_is_integer(scalar))
        return scalar == IR_BOOL ? row->for_bool : row->for_float;
    return ir_scalar_is_signed(scalar) ? row->for_signed : row->for_unsigned;
}

#endif
