// What one condition says of another.
#ifndef UMBER_IR_CONDITIONS_H
#define UMBER_IR_CONDITIONS_H

#include "ir/ir.h"

typedef enum IrVerdict { IR_UNDECIDED, IR_FAILS, IR_HOLDS } IrVerdict;

// What `condition` must be where `known` is `truth`. Both are scalar bools.
IrVerdict ir_decide(const IrModule *module, const IrFunction *function, IrValue known, bool truth,
                    IrValue condition);

#endif
