// The one evaluator of scalars, shared by the language's constant expressions and the optimiser.
// Values are bits, as in IrConstant. It uses no host function whose result could vary.
#ifndef UMBER_IR_FOLD_H
#define UMBER_IR_FOLD_H

#include "ir/ir.h"

// Evaluates one lane of an op whose operands all have the type `scalar`. Returns false if the op
// is not of that kind, or its result is undefined, as for an integer divided by zero.
bool ir_fold_scalar(IrOp op, IrScalar scalar, const uint64_t *operands, uint64_t *result);

// IR_CONVERT. A float that is out of an integer's range saturates, and NaN gives 0.
uint64_t ir_convert_scalar(IrScalar from, IrScalar to, uint64_t bits);

static inline uint64_t ir_scalar_mask(IrScalar scalar) {
    return UINT64_MAX >> (64 - ir_scalar_bits(scalar));
}

// The value of an integer's bits, extended as its type says.
static inline int64_t ir_extend_integer(IrScalar scalar, uint64_t bits) {
    uint64_t sign = ir_scalar_is_signed(scalar) ? UINT64_C(1) << (ir_scalar_bits(scalar) - 1) : 0;
    return (int64_t)(((bits & ir_scalar_mask(scalar)) ^ sign) - sign);
}

#endif
