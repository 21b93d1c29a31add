// From HLSL's types to the IR's: value types, source types and layouts.
#ifndef UMBER_HLSL_LOWER_TYPES_H
#define UMBER_HLSL_LOWER_TYPES_H

#include "hlsl/lower/lowering.h"

// types.c

const IrType *value_type(Lowering *l, const Type *type);
// The integer that holds a field: a bit-field's is shared with its neighbours.
const Type *member_type(Lowering *l, const Variable *field);
// The plain type of that width; for minimum precision, that of 32 bits.
Scalar scalar_from_ir(IrScalar scalar);
IrValue zero_of(Lowering *l, const Type *type);
// In a buffer or a signature, where a bool is a uint.
const Type *stored_type(Lowering *l, const Type *type);

// source_types.c

bool is_row_major(const Lowering *l, const Type *matrix);
const IrSourceType *source_type(Lowering *l, const Type *type);
Layout layout_in(Lowering *l, const Type *type, Packing packing);
Layout storage_layout(Lowering *l, const Type *type);
const IrType *hit_object_type(Lowering *l);

#endif
