// The IR's constants, which belong to the module and not to a function.
#ifndef UMBER_IR_CONSTANT_H
#define UMBER_IR_CONSTANT_H

#include "ir/op.h"
#include "ir/type.h"

typedef enum IrConstantKind {
    IR_CONSTANT_SCALAR,
    IR_CONSTANT_COMPOSITE,
    IR_CONSTANT_ZERO, // of an array or struct; vectors and matrices are always spelt out
    IR_CONSTANT_UNDEFINED,
    // A scalar that the application may set, or a constant expression of those. It never folds.
    IR_CONSTANT_SPECIALISED,
} IrConstantKind;

// All but specialisation constants are interned.
typedef struct IrConstant {
    const IrType *type;
    IrConstantKind kind;
    uint64_t bits;        // of a scalar, or the default: zero-extended, floats in their own format
    const IrValue *parts; // a composite's type->count constants, or an expression's operands
    // The rest is for IR_CONSTANT_SPECIALISED.
    IrOp op; // that computes an expression; IR_NOTHING if the application sets it
    uint32_t specialisation_id; // by which the application sets it
    Atom name;                  // 0 for an expression that is only a part of another
} IrConstant;

// Given a vector or matrix type, the first three fill every lane.
IrValue ir_constant_bits(IrModule *module, const IrType *type, uint64_t bits);
IrValue ir_constant_integer(IrModule *module, const IrType *type, int64_t value); // any scalar
IrValue ir_constant_float(IrModule *module, const IrType *type, double value);    // floats alone
IrValue ir_constant_bool(IrModule *module, bool value);
IrValue ir_constant_u32(IrModule *module, uint32_t value);
IrValue ir_constant_composite(IrModule *module, const IrType *type, const IrValue *parts);
IrValue ir_constant_zero(IrModule *module, const IrType *type);
IrValue ir_undefined(IrModule *module, const IrType *type);
IrValue ir_new_specialisation_constant(IrModule *module, const IrType *type, uint32_t id,
                                       uint64_t default_bits, Atom name);
// An op that ir_fold_scalar takes, a conversion or a select, of scalars that are plain or
// specialised. Gives IR_NONE if the result for their defaults is undefined.
IrValue ir_new_constant_expression(IrModule *module, IrOp op, const IrType *type,
                                   const IrValue *operands, Atom name);
// One part of a composite, zero or undefined constant.
IrValue ir_constant_part(IrModule *module, IrValue constant, uint32_t index);
// Whether the value is a plain scalar constant, and if so its bits.
bool ir_scalar_constant(const IrModule *module, IrValue value, uint64_t *bits);

#endif
