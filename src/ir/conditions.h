// What the conditions of the `if`s around the builder's place have settled.
#ifndef UMBER_IR_CONDITIONS_H
#define UMBER_IR_CONDITIONS_H

#include "ir/builder.h"

typedef enum IrVerdict { IR_UNDECIDED, IR_FAILS, IR_HOLDS } IrVerdict;

// A set of the ways in which one integer can stand to another.
typedef uint32_t IrOrders;
enum { IR_BELOW = 1 << 0, IR_LEVEL = 1 << 1, IR_ABOVE = 1 << 2, IR_ANY_ORDER = 7 };

// What a scalar bool must be here.
IrVerdict ir_decide(const IrBuilder *builder, IrValue condition);
// How `value` may stand to `to` here. Nothing is known unless they are scalar integers.
IrOrders ir_possible_orders(const IrBuilder *builder, IrValue value, IrValue to);
// The constant that the selector is in the case around this place, or else the selector.
IrValue ir_settle_selector(const IrBuilder *builder, IrValue selector);

#endif
