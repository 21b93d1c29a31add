// Making places, and reading and writing them.
#ifndef UMBER_HLSL_LOWER_PLACE_H
#define UMBER_HLSL_LOWER_PLACE_H

#include "hlsl/lower/values.h"

Place value_place(const Type *type, IrValue value);
Place pointer_place(const Type *type, IrValue pointer);
// A new variable.
Place temporary_place(Lowering *l, const Type *type, Atom name);
Place field_place(Lowering *l, Place object, const Variable *field);
Place base_place(Lowering *l, Place object);
Place index_place(Lowering *l, Place whole, IrValue index, const Type *type);
// What a cast to the smaller `type` keeps of it.
Place start_place(Lowering *l, Place whole, const Type *type);
Place lanes_place(Lowering *l, Place whole, const uint8_t *positions, const Type *type);
IrValue load_place(Lowering *l, const Place *place);
void store_place(Lowering *l, const Place *place, IrValue value);
void store_converted(Lowering *l, const Place *place, IrValue value, const Type *from);
// A pointer to it, or IR_NONE.
IrValue place_pointer(Lowering *l, const Place *place);
IrSpace pointer_space(const Lowering *l, IrValue pointer);
IrValue mark_precise(Lowering *l, IrValue value, const Type *type, bool is_precise);

#endif
