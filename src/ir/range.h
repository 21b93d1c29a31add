// Bounds on an integer, and the bits that it may have, from the few instructions that make it.
#ifndef UMBER_IR_RANGE_H
#define UMBER_IR_RANGE_H

#include "ir/ir.h"

typedef struct IrRange {
    int64_t least, most;
} IrRange;

// Whether ir_range takes a value of this type: a scalar integer of 16 or 32 bits.
static inline bool ir_has_range(const IrType *type) {
    return type->kind == IR_TYPE_SCALAR && (type->scalar == IR_I32 || type->scalar == IR_U32 ||
                                            type->scalar == IR_I16 || type->scalar == IR_U16);
}

// All that the type can hold.
IrRange ir_whole_range(IrScalar scalar);
IrRange ir_range(const IrModule *module, const IrFunction *function, IrValue value);
// The bits that may be set.
uint64_t ir_possible_bits(const IrModule *module, const IrFunction *function, IrValue value);

#endif
