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

#endif
