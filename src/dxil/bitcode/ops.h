// LLVM's constants and instructions, and the details that they come with.
#ifndef UMBER_DXIL_BITCODE_OPS_H
#define UMBER_DXIL_BITCODE_OPS_H

#include "base/text.h"

typedef enum BcOp {
#define OP(id, op_class, mnemonic) BC_##id,
#include "dxil/bitcode/ops.def"
#undef OP
} BcOp;

typedef enum BcClass {
    BC_CLASS_OTHER,
    BC_CLASS_CONSTANT,
    BC_CLASS_SYMBOL,
    BC_CLASS_ACCESS, // of the memory that its first operand points to
    BC_CLASS_JUMP,
    BC_CLASS_EXIT,
} BcClass;

extern const uint8_t bc_classes[]; // by BcOp

static inline bool bc_is_constant(BcOp op) {
    return bc_classes[op] == BC_CLASS_CONSTANT;
}

static inline bool bc_is_symbol(BcOp op) {
    return bc_classes[op] == BC_CLASS_SYMBOL;
}

static inline bool bc_is_terminator(BcOp op) {
    return bc_classes[op] == BC_CLASS_JUMP || bc_classes[op] == BC_CLASS_EXIT;
}

// These four have the numbers that bitcode gives them. Floats use the signed operations.
typedef enum BcBinary {
    BC_ADD,
    BC_SUB,
    BC_MUL,
    BC_UDIV,
    BC_SDIV,
    BC_UREM,
    BC_SREM,
    BC_SHL,
    BC_LSHR,
    BC_ASHR,
    BC_AND,
    BC_OR,
    BC_XOR,
    BC_BINARY_COUNT
} BcBinary;

typedef enum BcCast {
    BC_TRUNC,
    BC_ZEXT,
    BC_SEXT,
    BC_FPTOUI,
    BC_FPTOSI,
    BC_UITOFP,
    BC_SITOFP,
    BC_FPTRUNC,
    BC_FPEXT,
    BC_PTRTOINT,
    BC_INTTOPTR,
    BC_BITCAST,
    BC_ADDRSPACECAST,
    BC_CAST_COUNT
} BcCast;

typedef enum BcPredicate {
    BC_FLOAT_OEQ = 1,
    BC_FLOAT_OGT,
    BC_FLOAT_OGE,
    BC_FLOAT_OLT,
    BC_FLOAT_OLE,
    BC_FLOAT_UNE = 14,
    BC_FLOAT_TRUE,
    BC_EQ = 32,
    BC_NE,
    BC_UGT,
    BC_UGE,
    BC_ULT,
    BC_ULE,
    BC_SGT,
    BC_SGE,
    BC_SLT,
    BC_SLE
} BcPredicate;

static inline bool bc_compares_floats(BcPredicate predicate) {
    return predicate < BC_EQ;
}

typedef enum BcAtomic {
    BC_ATOMIC_EXCHANGE,
    BC_ATOMIC_ADD,
    BC_ATOMIC_SUB,
    BC_ATOMIC_AND,
    BC_ATOMIC_NAND,
    BC_ATOMIC_OR,
    BC_ATOMIC_XOR,
    BC_ATOMIC_MAX,
    BC_ATOMIC_MIN,
    BC_ATOMIC_UMAX,
    BC_ATOMIC_UMIN,
    BC_ATOMIC_COUNT
} BcAtomic;

typedef enum BcFlags {
    BC_FLAG_FAST = 31,     // float arithmetic and comparisons; integers keep nuw, nsw or exact here
    BC_FLAG_IN_BOUNDS = 1, // BC_GEP
    BC_FLAG_VOLATILE = 1,  // memory
    BC_FLAG_PRECISE = 1 << 7, // it has the dx.precise attachment
} BcFlags;

#endif
