// Checks the rules of ir.h and ops.def for the module's form. A breach is a job_fatal that names
// the instruction and `after`, the step that made the code.
#ifndef UMBER_IR_VERIFY_H
#define UMBER_IR_VERIFY_H

#include "ir/ir.h"

void ir_verify_module(IrModule *module, const char *after);
void ir_verify_function(IrModule *module, const IrFunction *function, const char *after);

// What is wrong with the types of an instruction that is not control flow, or null.
const char *ir_type_error(const IrModule *module, const IrFunction *function,
                          const IrInstruction *instruction);
// Whether a value of type `given` may stand where `wanted` is stated. They are the same type, but
// for one case: in the legal form a matrix of floats needs no `repack` to gain or lose a layout.
bool ir_type_fits(const IrModule *module, const IrType *given, const IrType *wanted);

#endif
