// Conversions of values, and access to their parts.
#ifndef UMBER_HLSL_LOWER_VALUES_H
#define UMBER_HLSL_LOWER_VALUES_H

#include "hlsl/lower/types.h"

// convert.c

IrValue get_component(Lowering *l, IrValue value, const Type *type, unsigned position);
// Room for each of those of a numeric type.
IrValue *new_components(Lowering *l, const Type *type);
// A numeric value from its components, row by row.
IrValue from_components(Lowering *l, const Type *type, const IrValue *components);
IrValue select_components(Lowering *l, IrValue value, const Type *from, const uint8_t *positions,
                          const Type *to);
// The positions that converting `from` to the shape of `to` keeps.
void kept_positions(const Type *from, const Type *to, uint8_t *positions);
// A buffer keeps the order of its matrices when it is given to a parameter or a local.
const Expr *without_reordering(const Expr *expr);
IrValue convert_value(Lowering *l, IrValue value, const Type *from, const Type *to);
// Applies an op lane by lane; to matrices, a row at a time. Operands that are no matrix are shared.
IrValue map_rows(Lowering *l, IrOp op, const IrType *result, uint32_t imm, const IrValue *operands,
                 uint32_t count);
IrValue transpose_value(Lowering *l, IrValue matrix, const Type *type);
IrValue get_field(Lowering *l, IrValue object, const Variable *field);
// For building a struct: its fields must be set in order.
void set_field(Lowering *l, IrValue *members, const Variable *field, IrValue value);
IrValue get_bits(Lowering *l, IrValue word, const Variable *field);
IrValue set_bits(Lowering *l, IrValue word, const Variable *field, IrValue value);

// flatten.c

typedef struct TypedValue {
    IrValue value;
    const Type *type;
} TypedValue;

// Builds a value from the first components of the items.
IrValue build_flattened(Lowering *l, const Type *type, const TypedValue *items, uint32_t count);
// The same from one item, with bit-fields taken as casts_by_words says.
IrValue build_cast(Lowering *l, const Type *type, TypedValue item);
// Builds an aggregate whose every component, and every word of bit-fields, is the scalar.
IrValue build_filled(Lowering *l, const Type *type, TypedValue scalar);

#endif
